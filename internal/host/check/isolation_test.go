package check

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/testkit"
)

// caller says whether it reaches a service: on its output, and to whoever connects to $PORT.
const caller = `import os, socket
answer = "refused" if socket.socket().connect_ex(("127.0.0.1", %s)) else "reached"
print(answer)
if os.environ.get("PORT"):
    server = socket.create_server(("127.0.0.1", int(os.environ["PORT"])))
    while True:
        with server.accept()[0] as client:
            client.send(answer.encode())
`

func TestOnlyAnInventedVersionIsIsolated(t *testing.T) {
	testkit.Need(t, "python3")
	service := httptest.NewServer(http.NotFoundHandler())
	defer service.Close()
	port := service.URL[strings.LastIndexByte(service.URL, ':')+1:]
	own := source.Open(testkit.Project(t, map[string]string{"main.py": fmt.Sprintf(caller, port)}))
	box, err := sandbox.Open(t.Context(), sandbox.Options{Project: own.Root()})
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()
	c := Command{Line: "python3 -S main.py", Dir: ".", Sandbox: box, Limit: time.Minute}
	t.Setenv("PORT", "")
	invented := own.With(nil)
	for version, want := range map[*source.Project]string{own: "reached", invented: "refused", invented.Vouched(): "reached"} {
		if report, err := c.Run(t.Context(), version); err != nil || report.Output != want+"\n" {
			t.Errorf("a run: got %+v, %v, want %s", report, err, want)
		}
		if answer, err := c.Ask(t.Context(), version, lang.ToolCall{Argv: shell.Argv(c.Line)}); err != nil ||
			string(answer.Stdout) != want+"\n" {
			t.Errorf("a tool: got %q, %v, want %s", answer.Stdout, err, want)
		}
		if got := served(t, c, version); got != want {
			t.Errorf("an app: got %q, want %s", got, want)
		}
	}
}

func served(t *testing.T, c Command, version *source.Project) string {
	server, err := c.Serve(t.Context(), version)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	conn, err := net.Dial("tcp", server.Address)
	if err != nil {
		t.Fatal(err, server.Printed())
	}
	defer conn.Close()
	answer, _ := io.ReadAll(conn)
	return string(answer)
}

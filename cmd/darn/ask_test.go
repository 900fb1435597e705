package main

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/darn/darn/internal/testkit"
)

func TestAGuessIsWrittenOnlyIfAPersonAgrees(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	const unwritten = "const subscribe = () => 1;\nunsubscribe();\n"
	for _, c := range []struct {
		typed, ci      string
		asked, written bool
	}{
		{typed: "y\n", asked: true, written: true},
		{typed: "\n", asked: true},
		{typed: "\x04", asked: true},
		{typed: "y\n", ci: "true"},
	} {
		dir := testkit.Project(t, map[string]string{"list.js": unwritten})
		cmd := newSite(t, "CI="+c.ci).command(dir, "fix", "node list.js")
		terminal, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = terminal.WriteString(c.typed)
		out, _ := io.ReadAll(terminal) // a terminal ends with an error
		terminal.Close()
		_ = cmd.Wait()
		shown, written := string(out), testkit.Read(t, dir, "list.js") != unwritten
		if written != c.written || strings.Contains(shown, "[y/N]") != c.asked || !strings.Contains(shown, "reads as a name of its own") {
			t.Errorf("%+v: written is %t after\n%s", c, written, shown)
		}
	}
}

package sandbox

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/darn/darn/internal/testkit"
)

// services listens outside the view in every way, and returns the arguments of reach.py by name.
func services(t *testing.T, project string) map[string]string {
	outside := testkit.Project(t, nil)
	targets := map[string]string{
		"own-tcp": "AF_INET,SOCK_STREAM,0", "own-udp": "AF_INET,SOCK_DGRAM,0",
		"own-path": "AF_UNIX,SOCK_STREAM,mine", "own-abstract": "AF_UNIX,SOCK_STREAM,@" + rand.Text(),
	}
	keep := func(c io.Closer, err error) {
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { c.Close() })
	}
	port := func(a net.Addr) string { return a.String()[len("127.0.0.1:"):] }
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	keep(tcp, err)
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	keep(udp, err)
	targets["tcp"], targets["udp"] = "AF_INET,SOCK_STREAM,"+port(tcp.Addr()), "AF_INET,SOCK_DGRAM,"+port(udp.LocalAddr())
	targets["udp-msg"] = targets["udp"]
	for name, path := range map[string]string{"path": outside + "/s", "path-inside": project + "/s", "abstract": "@" + rand.Text()} {
		keep(net.Listen("unix", path))
		targets[name] = "AF_UNIX,SOCK_STREAM," + strings.TrimPrefix(path, project+"/")
	}
	keep(net.ListenPacket("unixgram", outside+"/d"))
	targets["path-msg"] = "AF_UNIX,SOCK_DGRAM," + outside + "/d"
	return targets
}

// reached returns the names of the targets that a command in a view can send to.
func reached(t *testing.T, s *Sandbox, isolated bool, c Command, targets map[string]string) string {
	t.Helper()
	v, err := s.View(t.Context(), map[string][]byte{"reach.py": []byte(testkit.Read(t, "testdata", "reach.py"))})
	if err != nil {
		t.Fatal(err)
	}
	defer v.Close()
	var out strings.Builder
	v.Isolated = isolated
	c.Argv, c.Stdout, c.Stderr, c.Limit = []string{"python3", "-S", "reach.py"}, &out, &out, time.Minute
	for _, name := range slices.Sorted(maps.Keys(targets)) {
		c.Argv = append(c.Argv, name+"="+targets[name])
	}
	if _, err := v.Run(t.Context(), c); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func TestWhatACommandReaches(t *testing.T) {
	testkit.Need(t, "python3")
	const own, paths = "own-abstract own-path own-tcp own-udp", " path path-inside path-msg"
	const all = "abstract " + own + paths + " tcp udp udp-msg pair"
	eachKind(t, nil, func(t *testing.T, s *Sandbox) {
		targets := services(t, s.Project)
		for _, c := range []struct {
			isolated, listens, offline, lifted bool
			want                               string
		}{
			{want: all},
			{isolated: true, want: own + " pair"},
			{isolated: true, listens: true, want: own + " pair"},
			{isolated: true, lifted: true, want: all},
			{offline: true, want: own + paths + " pair"},
		} {
			s.Offline, s.NoIsolation = c.offline, c.lifted
			got := reached(t, s, c.isolated, Command{Listens: c.listens}, targets)
			// A datagram is sent into a private loopback without an error.
			if s.Kind != Copy && !c.listens && c.want != all {
				got = strings.Replace(got, " udp udp-msg", "", 1)
			}
			if got != c.want {
				t.Errorf("%+v: got %q", c, got)
			}
		}
	})
}

func TestIsolationHoldsWithoutASupervisor(t *testing.T) {
	testkit.Need(t, "python3")
	before := canSupervise
	canSupervise = func() bool { return false }
	t.Cleanup(func() { canSupervise = before })
	eachKind(t, nil, func(t *testing.T, s *Sandbox) {
		want := "own-tcp own-udp udp udp-msg pair"
		if s.Kind == Copy {
			want = "pair"
		}
		if got := reached(t, s, true, Command{}, services(t, s.Project)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestNothingRunsWhereThereIsNoIsolation(t *testing.T) {
	before := auditArch
	auditArch = 0
	t.Cleanup(func() { auditArch = before })
	eachKind(t, nil, func(t *testing.T, s *Sandbox) {
		v, err := s.View(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer v.Close()
		v.Isolated = true
		if _, err := v.Run(t.Context(), Command{Argv: []string{"true"}, Limit: time.Minute}); !errors.Is(err, ErrNoIsolation) {
			t.Errorf("got %v", err)
		}
	})
}

func TestTheUsersOwnCodeDoesNotReachADaemon(t *testing.T) {
	testkit.Need(t, "python3")
	const script = `import socket, sys
tcp, unix = socket.create_server(("127.0.0.1", 0)), socket.create_server(sys.argv[1], family=socket.AF_UNIX)
print(tcp.getsockname()[1], flush=True)
sys.stdin.read()`
	eachKind(t, map[string]string{".dmypy.json": "{}"}, func(t *testing.T, s *Sandbox) {
		daemon := exec.CommandContext(t.Context(), "python3", "-c", script, s.Project+"/d",
			"org.gradle.launcher.daemon.bootstrap.GradleDaemon")
		input, _ := daemon.StdinPipe()
		output, _ := daemon.StdoutPipe()
		daemon.Stderr = os.Stderr
		if err := daemon.Start(); err != nil {
			t.Fatal(err)
		}
		defer func() { input.Close(); _ = daemon.Wait() }()
		port, _ := bufio.NewReader(output).ReadString('\n')
		all := services(t, s.Project)
		targets := map[string]string{
			"daemon-tcp": "AF_INET,SOCK_STREAM," + strings.TrimSpace(port), "daemon-path": "AF_UNIX,SOCK_STREAM,d",
			"tcp": all["tcp"], "path": all["path"],
		}
		if got := reached(t, s, false, Command{}, targets); got != "path tcp pair" {
			t.Errorf("got %q", got)
		}
		t.Setenv("GRADLE_OPTS", "-Xmx1g")
		got := sh(t, s, nil, `test -e .dmypy.json || echo "$NX_DAEMON $GRADLE_OPTS"`)
		if !strings.HasPrefix(got, "false -Xmx1g ") || !strings.Contains(got, "registry.base="+s.scratch.dir) {
			t.Errorf("got %q", got)
		}
	})
}

func TestWhatIsADaemon(t *testing.T) {
	for line, want := range map[string]bool{
		"java -cp mvnd.jar org.mvndaemon.mvnd.common.MavenDaemon":    true,
		"bazel(shop) -jar /cache/A-server.jar":                       true,
		"node /p/node_modules/nx/src/daemon/server/start.js":         true,
		"/p/bin/turbo --skip-infer daemon":                           true,
		"/usr/bin/sccache":                                           true,
		"python3 /venv/bin/dmypy start":                              true,
		"python3 -m mypy.dmypy run":                                  true,
		"watchman --foreground":                                      true,
		"/p/bin/turbo run dev":                                       false,
		"postgres -D /var/lib/postgresql":                            false,
		"node /home/watchman/server.js":                              false,
		"/home/watchman/bin/redis-server":                            false,
		"java -cp /home/u/.gradle/caches/h2.jar org.h2.tools.Server": false,
	} {
		if got := daemonCommand.MatchString(strings.ReplaceAll(line, " ", "\n") + "\n"); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	for _, seed := range []string{
		"\x01\x00/run/s\x00", "\x01\x00\x00name", "\x02\x00\x1f\x90\x7f\x00\x00\x01", "\x02\x00\x00\x35\xc0\x00\x02\x01",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if len(raw) < 2 {
			return
		}
		family, address, local := parseAddress("/proc/self", raw)
		if local && address == "" || family == unix.AF_INET && local && raw[4] != 127 && raw[4] != 0 {
			t.Errorf("%q is taken for the local address %q", raw, address)
		}
	})
}

func TestASealTellsWhatItHasRefused(t *testing.T) {
	testkit.Need(t, "python3")
	eachKind(t, nil, func(t *testing.T, s *Sandbox) {
		targets := services(t, s.Project)
		for name, want := range map[string]string{
			"own-tcp": "", "tcp": "port " + strings.Split(targets["tcp"], ",")[2], "path": strings.Split(targets["path"], ",")[2],
		} {
			s.Seal = &Seal{}
			got := reached(t, s, false, Command{Listens: true}, map[string]string{name: targets[name]})
			if count, service := s.Seal.Refused(); service != want || (count > 0) != (want != "") || strings.Contains(got, name) != (want == "") {
				t.Errorf("%s: it reached %q, and was refused %d times, at %q", name, got, count, service)
			}
		}
	})
}

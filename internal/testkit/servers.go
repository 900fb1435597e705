package testkit

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// nobody is a user who owns nothing, by custom.
const nobody = 65534

// Postgres starts a server that asks for a password, and returns the URL of its empty database.
func Postgres(t testing.TB) string {
	t.Helper()
	// Debian keeps these programs off PATH.
	programs, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	initdb := append(programs, "initdb")[0]
	Need(t, initdb)
	// The folders above t.TempDir are closed to other users.
	dir, err := os.MkdirTemp("", "darn-postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	password, port := rand.Text(), FreePort(t)
	Write(t, dir, map[string]string{"password": password})
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(initdb), name), args...)
		// Postgres refuses to run as root.
		if cmd.Dir = dir; os.Geteuid() == 0 && os.Chown(dir, nobody, nobody) == nil {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return cmd
	}
	if out, err := command("initdb", "-D", "data", "--no-sync", "--encoding=UTF8", "--no-locale",
		"--username=darn", "--auth=scram-sha-256", "--pwfile=password").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	Start(t, command("postgres", "-D", "data", "-F", "-h", "127.0.0.1", "-p", port, "-k", "")).Await(t, func() bool {
		return command("pg_isready", "-h", "127.0.0.1", "-p", port, "-U", "darn").Run() == nil
	})
	return "postgres://darn:" + password + "@127.0.0.1:" + port + "/postgres"
}

// Temporal starts a server on a port. Another that is given the same folder goes on where it has ended.
func Temporal(t testing.TB, dir, port string, flags ...string) *Process {
	t.Helper()
	Need(t, "temporal")
	args := []string{"server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--db-filename"}
	p := Start(t, exec.Command("temporal", append(append(args, filepath.Join(dir, "temporal.db")), flags...)...))
	p.Await(t, func() bool {
		return exec.Command("temporal", "operator", "namespace", "describe", "--namespace", "default",
			"--address", "127.0.0.1:"+port).Run() == nil
	})
	return p
}

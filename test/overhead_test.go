package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/darn/darn/internal/testkit"
)

// BenchmarkPassingCommand runs a command that passes in a repository of 100,000
// files, by itself and under the darn program in turn.
func BenchmarkPassingCommand(b *testing.B) {
	program := filepath.Join(b.TempDir(), "darn")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, "../cmd/darn").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	files := map[string]string{}
	for i := range 100_000 {
		files[fmt.Sprintf("src/%d/%d.js", i/100, i)] = "1"
	}
	root, home := testkit.Project(b, files), b.TempDir()
	testkit.Git(b, root, "init", "-q")
	testkit.Git(b, root, "add", "-A")
	syscall.Sync()

	var peak int64
	timed := func(argv ...string) time.Duration {
		cmd, began := exec.CommandContext(b.Context(), argv[0], argv[1:]...), time.Now()
		cmd.Dir, cmd.Env = root, append(os.Environ(), "DARN_HOME="+home)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		return time.Since(began)
	}
	var bare, under time.Duration
	for b.Loop() {
		bare += timed("bash", "-c", "sleep 0.1")
		under += timed(program, "fix", "--sandbox", "overlay", "sleep 0.1")
	}
	b.ReportMetric(float64(under)/float64(bare), "times-bare")
	b.ReportMetric((under-bare).Seconds()*1000/float64(b.N), "ms-added")
	b.ReportMetric(float64(peak)/1024, "MB-peak")
}

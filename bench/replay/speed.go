package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
)

// replaySpeed times darn on uncommitted faults, in plain runs of the command. It draws count of each kind by a fixed seed.
// own holds more kinds, each as a name, a shell line that makes the fault, and one with the toolchain's own cure.
func (c clone) replaySpeed(count int, command string, own []string) {
	head := lines(c.git("rev-parse", "HEAD"))[0]
	if !c.passes(command) {
		check(fmt.Errorf("%s fails without any fault", command))
	}
	spots := c.spots()
	for _, kind := range []struct {
		name string
		make func(spot, *rand.Rand) string
	}{
		{"slip", func(s spot, random *rand.Rand) string { return c.inCall(s, misspelledName(s.token, random)) }},
		{"rename", func(s spot, _ *rand.Rand) string { return c.renamed(s) }},
		{"miss", func(s spot, _ *rand.Rand) string { return c.inCall(s, "notWrittenYet") }},
	} {
		random := rand.New(rand.NewPCG(2, 2))
		for left, draws := count, 0; left > 0 && draws < count*maxDraws; draws++ {
			s := spots[random.IntN(len(spots))]
			if wrong := kind.make(s, random); wrong != s.token.Text {
				right := c.at(head, s.file)
				c.write(map[string][]byte{s.file: slices.Concat(right[:s.token.Start], []byte(wrong), right[s.token.End():])})
				if c.timeCase(kind.name, s.file+": "+wrong, command, "") {
					left--
				}
			}
		}
	}
	for kind := range slices.Chunk(own, 3) {
		if !c.passes(kind[1]) || !c.timeCase(kind[0], kind[1], command, kind[2]) {
			check(fmt.Errorf("%s makes no fault", kind[1]))
		}
	}
}

// inCall returns another name for a token that names what is called, and else the token.
func (c clone) inCall(s spot, name string) string {
	if f := all.Packs.Parse(c.disk(), s.file); s.token.Kind == lex.Word && f.CallOf(f.Root.At(s.token.Start)) != nil {
		return name
	}
	return s.token.Text
}

// renamed returns a new name for a token that names a function where it is declared, and else the token.
func (c clone) renamed(s spot) string {
	f := all.Packs.Parse(c.disk(), s.file)
	name := f.Root.At(s.token.Start)
	function := f.Function(name)
	if lang.NameOf(function) == s.token.Text && !function.Child("body").Contains(name) && !strings.HasPrefix(s.token.Text, "__") {
		return s.token.Text + "Anew"
	}
	return s.token.Text
}

// timeCase prints the times for the fault that is in the work tree, and takes it out. It reports false if the command passes.
func (c clone) timeCase(kind, fault, command, cure string) bool {
	defer c.git("checkout", "--quiet", "--force", "HEAD")
	red, passed := c.run(2*time.Minute, "bash", "-c", "exec 2>&1; "+command)
	if passed {
		return false
	}
	log, err := os.CreateTemp("", "replay")
	check(err)
	defer os.Remove(log.Name())
	check(os.WriteFile(log.Name(), red, 0o600))
	took, peak, result := c.timeFix(command)
	logged, _, fromLog := c.timeFix(command, "--log="+log.Name())
	tool := time.Duration(0)
	if cure != "" {
		tool = timed(func() { c.passes(cure) })
	}
	// The plain run is the one that a person makes after the cure.
	c.git("checkout", "--quiet", "--force", "HEAD")
	plain := timed(func() { c.passes(command) })
	in := func(d time.Duration) float64 { return float64(d) / float64(plain) }
	line := fmt.Sprintf("%.2f runs, %.2f with --log (%s), %d MB; a run is %.1fs", in(took-tool), in(logged-tool), fromLog.Status, peak,
		plain.Seconds())
	if cure != "" {
		line += fmt.Sprintf("; less the tool's time, which with one run is %.2f", in(tool+plain))
	}
	report(kind, result.Status, line+"; "+fault)
	return true
}

var highWater = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// timeFix returns how long a dry run takes, and darn's own peak memory in MB.
func (c clone) timeFix(command string, flags ...string) (took time.Duration, peak int, result app.Result) {
	home, err := os.MkdirTemp("", "replay")
	check(err)
	defer os.RemoveAll(home)
	args := slices.Concat([]string{"fix", "--json", "--dry-run", "--budget=5m"}, flags, []string{"--", command})
	cmd, out := exec.CommandContext(context.Background(), cmp.Or(os.Getenv("DARN"), "darn"), args...), &strings.Builder{}
	cmd.Dir, cmd.Env, cmd.Stdout = string(c), append(os.Environ(), "DARN_HOME="+home), out
	took = timed(func() {
		check(cmd.Start())
		done := make(chan error)
		go func() { done <- cmd.Wait() }()
		for ticks := time.Tick(50 * time.Millisecond); ; {
			select {
			case <-done: // its status is in the result
				return
			case <-ticks:
				status, _ := os.ReadFile(filepath.Join("/proc", fmt.Sprint(cmd.Process.Pid), "status")) // it may just have ended
				if m := highWater.FindSubmatch(status); m != nil {
					peak = number(string(m[1])) >> 10
				}
			}
		}
	})
	check(json.Unmarshal([]byte(out.String()), &result))
	return took, peak, result
}

func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

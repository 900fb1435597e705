// Replay measures darn against a real project and its history. It overwrites the work tree of the clone that it is given.
//
//	replay faults CLONE COUNT COMMAND      lost marks, misspelled names and wrong operators; COUNT of each
//	replay wrong CLONE COUNT COMMAND       one-line wrong answers, put in at random
//	replay unfixed CLONE COUNT COMMAND     real one-line fixes, taken back
//	replay changes CLONE COUNT COMMAND     half-done renames, moves and signatures
//	replay strength CLONE BASE COMMAND [cargo-mutants|stryker]   darn verify --strength on the changes since BASE, and a rival
//	replay speed CLONE COUNT COMMAND [NAME BREAK CURE]...   times in plain runs; BREAK and CURE are shell lines
//	replay conflicts CLONE COUNT           merges that git could not make
//	replay mine-red CLONE COUNT COMMAND    lists commits that turn the command green; darn does not run
//	replay red CLONE COMMAND [FIX]         the parents of the commits on standard input; FIX is the tools' own --fix
//	replay mine-upgrades CLONE COUNT SETUP COMMAND   lists commits that raise a dependency and change source to suit it
//	replay upgrades CLONE SETUP COMMAND              only the manifests and lock files of the commits on standard input
//
// It prints one line for each case. $DARN names the binary. For mine-red and red, the shell line
// $SETUP runs after each checkout, with the case's commit in $CASE. The folder $OUT gets the results and diffs of red.
package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/darn/darn/internal/base/source"
)

const usage = "usage: replay faults|wrong|unfixed|changes|mine-red CLONE COUNT COMMAND | replay conflicts CLONE COUNT" +
	" | replay red CLONE COMMAND [FIX] | replay mine-upgrades CLONE COUNT SETUP COMMAND | replay upgrades CLONE SETUP COMMAND" +
	" | replay strength CLONE BASE COMMAND [RIVAL] | replay speed CLONE COUNT COMMAND [NAME BREAK CURE]..."

func main() {
	if len(os.Args) < 4 {
		log.Fatal(usage)
	}
	root, err := filepath.Abs(os.Args[2])
	check(err)
	switch c, mode, args := clone(root), os.Args[1], os.Args[3:]; {
	case mode == "faults" && len(args) == 2:
		c.replayFaults(number(args[0]), args[1])
	case mode == "changes" && len(args) == 2:
		c.replayChanges(number(args[0]), args[1])
	case mode == "strength" && len(args) == 2:
		c.replayStrength(args[0], args[1], "")
	case mode == "strength" && len(args) == 3:
		c.replayStrength(args[0], args[1], args[2])
	case mode == "speed" && len(args)%3 == 2:
		c.replaySpeed(number(args[0]), args[1], args[2:])
	case mode == "wrong" && len(args) == 2:
		c.replayWrong(number(args[0]), args[1], atRandom)
	case mode == "unfixed" && len(args) == 2:
		c.replayWrong(number(args[0]), args[1], fromHistory)
	case mode == "conflicts":
		c.replayConflicts(number(args[0]))
	case mode == "mine-red" && len(args) == 2:
		c.mineRed(number(args[0]), args[1])
	case mode == "red" && len(args) == 1:
		c.replayRed(args[0], "")
	case mode == "red" && len(args) == 2:
		c.replayRed(args[0], args[1])
	case mode == "mine-upgrades" && len(args) == 3:
		c.mineUpgrades(number(args[0]), args[1], args[2])
	case mode == "upgrades" && len(args) == 2:
		c.replayUpgrades(os.Stdin, args[0], args[1])
	default:
		log.Fatal(usage)
	}
}

func number(arg string) int {
	n, err := strconv.Atoi(arg)
	check(err)
	return n
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A clone is the path of a work tree.
type clone string

// run returns what a program printed, and whether it succeeded.
func (c clone) run(limit time.Duration, argv ...string) ([]byte, bool) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = string(c), time.Second
	cmd.Env = append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1") // Python's cache misses an edit of the same size in the same second
	// A test that never ends would outlive its shell, and take a core from all later runs.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	out, err := cmd.Output()
	return out, err == nil
}

func (c clone) git(args ...string) []byte {
	out, _ := c.run(time.Minute, append([]string{"git"}, args...)...) // no output is the answer for a file that is not there
	return out
}

func (c clone) passes(command string) bool {
	_, ok := c.run(2*time.Minute, "bash", "-c", command)
	return ok
}

func (c clone) checkOut(commit string) {
	c.git("checkout", "--quiet", "--force", "--detach", commit)
	c.git("clean", "--quiet", "--force", "-d", "--exclude=node_modules", "--exclude=target")
}

// at returns a file as a commit has it, or nil.
func (c clone) at(commit, file string) []byte {
	out, ok := c.run(time.Minute, "git", "show", commit+":"+file)
	if !ok {
		return nil
	}
	return append([]byte{}, out...)
}

func (c clone) write(files map[string][]byte) {
	for file, content := range files {
		path := filepath.Join(string(c), file)
		if content == nil {
			check(os.RemoveAll(path))
			continue
		}
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, content, 0o644))
	}
}

func (c clone) disk() *source.Project { return source.Open(string(c)) }

// fix runs darn with no memory of other cases, and returns its result as JSON.
func (c clone) fix(command string, flags ...string) ([]byte, bool) {
	home, err := os.MkdirTemp("", "replay")
	check(err)
	defer os.RemoveAll(home)
	return c.run(5*time.Minute, append(append([]string{
		"env", "DARN_HOME=" + home, cmp.Or(os.Getenv("DARN"), "darn"), "fix", "--json", "--budget=2m",
	}, flags...), command)...)
}

func lines(out []byte) []string { return strings.Split(string(bytes.TrimSpace(out)), "\n") }

func report(name, outcome, detail string) { fmt.Printf("%.10s\t%s\t%s\n", name, outcome, detail) }

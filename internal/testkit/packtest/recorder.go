package packtest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

// Marks in a recording.
const (
	projectMark = "$PROJECT"
	stderrMark  = "\n[stderr]\n"
	passedMark  = "[passed]\n"
)

// A recorder is a lang.Runner that answers from an archive. A call that has no recording finds its program missing.
type recorder struct {
	t        *testing.T
	sections map[string]string
	absent   bool             // no program is recorded but the command itself
	live     *sandbox.Sandbox // set while it records
}

// start drops the recordings, and has each call make its own anew.
func (r *recorder) start(packs lang.Packs, root string, packages []string) {
	if len(packages) > 0 {
		testkit.NodeModules(r.t, root, packages...)
	}
	live, err := sandbox.Open(r.t.Context(), sandbox.Options{Project: root, Packs: packs})
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { live.Close() })
	r.live = live
	clear(r.sections)
}

// callName names the recording of a call by all that its answer depends on.
func callName(project *source.Project, dir string, argv []string, stdin []byte) string {
	call := strings.ReplaceAll(fmt.Sprintf("%s %s %q %s", project.Key(), dir, argv, stdin), project.Root(), projectMark)
	return fmt.Sprintf("call %.4x", sha256.Sum256([]byte(call)))
}

// Ask implements lang.Runner. It cannot replay what a program writes.
func (r *recorder) Ask(ctx context.Context, project *source.Project, q lang.ToolCall) (lang.ToolOutput, error) {
	name := callName(project, q.Dir, q.Argv, q.Stdin)
	if r.live != nil && !r.absent && q.Talk != nil {
		out, err := check.Command{Sandbox: r.live, Limit: 5 * time.Minute}.Ask(ctx, project, q)
		if err != nil {
			r.t.Fatal(err)
		}
		r.sections[name] = fmt.Sprintf("0 from %q\n%s%s", path.Base(q.Argv[0]), out.Stdout, stderrMark)
	} else if r.live != nil && !r.absent && !q.Keep {
		var stdout, stderr strings.Builder
		exit, neutral, _ := r.run(ctx, project, sandbox.Command{
			Argv: q.Argv, Dir: q.Dir, Env: q.Env, Stdin: bytes.NewReader(q.Stdin), Stdout: &stdout, Stderr: &stderr,
		})
		head := fmt.Sprintf("%d from %.60q\n", exit, neutral(shell.Join(q.Argv...)))
		r.sections[name] = head + neutral(stdout.String()+stderrMark+stderr.String())
	}
	text, ok := r.sections[name]
	if !ok {
		return lang.ToolOutput{Exit: 127, Left: project}, nil
	}
	head, streams, _ := strings.Cut(strings.ReplaceAll(text, projectMark, project.Root()), "\n")
	stdout, stderr, _ := strings.Cut(streams, stderrMark)
	return lang.ToolOutput{Stdout: []byte(stdout), Stderr: []byte(stderr), Exit: lang.Number(strings.Fields(head)[0])}, nil
}

// Try implements lang.Runner.
func (r *recorder) Try(ctx context.Context, project *source.Project, task lang.Task) (*diag.Report, error) {
	if report := r.report(ctx, project, task, callName(project, task.Dir, []string{task.Line}, nil)); report != nil {
		return report, nil
	}
	return nil, errors.New("this run has no recording; make one with DARN_TEST_RECORD=1")
}

// ofTheMachine matches what differs in a JUnit report from one machine to the next.
var ofTheMachine = regexp.MustCompile(`(?s)<properties>.*</properties>| hostname="[^"]*"`)

// report reads the recording of a shell line, or returns nil if there is none.
func (r *recorder) report(ctx context.Context, project *source.Project, task lang.Task, name string) *diag.Report {
	if r.live != nil {
		var out strings.Builder
		command := sandbox.Command{Argv: shell.Argv(task.Line), Dir: task.Dir, Stdout: &out, Stderr: &out}
		for _, pack := range all.Packs {
			if pack.Output.Env != nil {
				command.Env = append(command.Env, pack.Output.Env(nil)...)
			}
		}
		exit, neutral, reports := r.run(ctx, project, command)
		if r.sections[name] = neutral(out.String()); exit == 0 {
			r.sections[name] = passedMark + r.sections[name]
		}
		if len(reports) > 0 && name == "output" {
			r.sections["report.xml"] = neutral(ofTheMachine.ReplaceAllString(string(reports[0]), ""))
		}
	}
	text, ok := r.sections[name]
	if !ok {
		return nil
	}
	outcome := sandbox.Outcome{Exit: 1}
	if text, ok = strings.CutPrefix(text, passedMark); ok {
		outcome.Exit = 0
	}
	written := func(string) [][]byte {
		if report, ok := r.sections["report.xml"]; ok && name == "output" {
			return [][]byte{[]byte(report)}
		}
		return nil
	}
	lines := strings.Split(strings.TrimSuffix(ansi.Strip(strings.ReplaceAll(text, projectMark, project.Root())), "\n"), "\n")
	return check.Command{Line: task.Line, Dir: task.Dir, Packs: all.Packs}.Read(project, lines, written, outcome)
}

// run runs a real tool. It returns its status, what takes this machine's paths out of a text, and its JUnit reports.
func (r *recorder) run(ctx context.Context, project *source.Project, command sandbox.Command) (int, func(string) string, [][]byte) {
	view, err := r.live.View(ctx, project.Overlay())
	if err != nil {
		r.t.Fatal(err)
	}
	defer view.Close()
	command.Limit, command.Stretch = 5*time.Minute, 5*time.Minute
	outcome, err := view.Run(ctx, command)
	if err != nil || outcome.TimedOut {
		r.t.Fatalf("%q does not finish: %v", command.Argv, err)
	}
	neutral := strings.NewReplacer(view.Root(), projectMark, project.Root(), projectMark, os.Getenv("HOME")+"/", "/home/user/")
	return outcome.Exit, neutral.Replace, view.Written("TEST-*.xml")
}

package check

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
)

// A Command is a Check that passes when a shell line exits with status 0.
type Command struct {
	Line    string
	Dir     string // relative to the project
	Env     []string
	Sandbox *sandbox.Sandbox
	Packs   lang.Packs
	// Limit is how long one run may take, and Stretch how long while it makes progress.
	Limit, Stretch time.Duration
	// OnRun, if set, is called before each run.
	OnRun func()

	skipped []diag.Diagnostic // failures whose tests are left out, where the runner can do that
	leftOut []int             // the steps of the line that are not run
	beside  bool              // other runs are under way
	alone   bool              // it runs one test, which no runner answers from a cache
}

func (c Command) String() string {
	var steps []string
	for i, step := range shell.Steps(c.Line) {
		if !slices.Contains(c.leftOut, i) {
			steps = append(steps, step)
		}
	}
	return strings.TrimSpace(strings.Join(steps, "&&"))
}

// Run implements Check. A version that passes is likely to have a test rerun, which then need not build it again.
func (c Command) Run(ctx context.Context, project *source.Project) (*diag.Report, error) {
	return c.run(ctx, project, func(view *sandbox.View, passed bool) {
		if passed {
			view.Keep()
		} else {
			view.Close()
		}
	})
}

// Baseline is Run, and keeps what the command built for the runs that follow.
// The project must be as it is on disk.
func (c Command) Baseline(ctx context.Context, project *source.Project) (*diag.Report, error) {
	c.Sandbox.Thaw()
	return c.run(ctx, project, func(view *sandbox.View, _ bool) { view.Freeze() })
}

// A finish closes the view of a run.
type finish func(view *sandbox.View, passed bool)

func (c Command) run(ctx context.Context, project *source.Project, finish finish) (*diag.Report, error) {
	report, err := c.once(ctx, project, finish)
	if err == nil && !report.Passed && !c.beside && c.Sandbox.Degrade(report.Output) {
		return c.once(ctx, project, finish)
	}
	return report, err
}

func (c Command) once(ctx context.Context, project *source.Project, finish finish) (report *diag.Report, err error) {
	if c.OnRun != nil {
		c.OnRun()
	}
	inView := c.Sandbox.View
	if c.alone {
		inView = c.Sandbox.WarmView
	}
	view, err := open(ctx, inView, c.Packs, project)
	if err != nil {
		return nil, err
	}
	defer func() { finish(view, err == nil && report.Passed) }()
	if err := c.stage(ctx, view, project); err != nil {
		return nil, err
	}
	out := &capture{}
	outcome, err := view.Run(ctx, sandbox.Command{
		Argv: shell.Argv(markSteps(c.Line, c.leftOut)), Dir: c.Dir, Env: c.environ(),
		Stdout: out, Stderr: out, Limit: c.Limit, Stretch: c.Stretch,
	})
	if err != nil {
		return nil, err
	}
	lines, strayed := out.lines(), false
	for i, line := range lines {
		strayed = strayed || strings.Contains(line, project.Root()) && view.Strayed(line)
		lines[i] = strings.ReplaceAll(line, view.Root(), project.Root())
	}
	report = c.Read(project, lines, view.Written, outcome)
	if origin := c.Sandbox.Origin; origin != "" {
		report.Output = strings.ReplaceAll(report.Output, project.Root(), origin)
		for i, d := range report.Diagnostics {
			report.Diagnostics[i].Message = strings.ReplaceAll(d.Message, project.Root(), origin)
		}
	}
	if strayed && !report.Passed {
		report.Environment = &diag.Environment{
			Cause: "The command reaches the project's real folder, so a patch in a copy of it would not be what runs.",
			Cure:  "install bubblewrap (see darn doctor), or take the absolute path out of the command's set-up",
		}
	}
	return report, nil
}

func (c Command) environ() []string {
	env := slices.Clone(c.Env)
	for _, output := range c.Packs.Outputs() {
		if output.Env != nil {
			env = append(env, output.Env(c.skipped)...)
		}
	}
	return env
}

// open returns a view of a version of the project, isolated if that is invented. The files that
// depend on a changed one are written again, since a build may not know that they do.
func open(
	ctx context.Context, inView func(context.Context, map[string][]byte) (*sandbox.View, error), packs lang.Packs, project *source.Project,
) (*sandbox.View, error) {
	files := project.Overlay()
	for _, file := range packs.Dependents(project, project.Changes()) {
		files[file] = project.Read(file)
	}
	view, err := inView(ctx, files)
	if err != nil {
		return nil, err
	}
	view.Isolated = project.Invented()
	return view, nil
}

// reword rewrites the last call of a test runner for which there are other words.
func (c Command) reword(words func(runner *lang.TestRunner, call script.Call) []string) Command {
	for _, call := range slices.Backward(script.Script{Text: c.Line, Dir: c.Dir}.Calls()) {
		if runner := c.Packs.RunnerOf(call.Args); runner != nil {
			if other := words(runner, call); !slices.Equal(other, call.Words) {
				c.Line = c.Line[:call.Start] + strings.Join(other, " ") + c.Line[call.End:]
				return c
			}
		}
	}
	return c
}

// Within implements Check.
func (c Command) Within(limit time.Duration) Check {
	c.Limit, c.Stretch = min(c.Limit, limit), max(c.Limit, c.Stretch)
	return c
}

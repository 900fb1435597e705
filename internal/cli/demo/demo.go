// Package demo back-tests the engine's bound on ticks and bisection's bound on probes, on generated Python projects.
package demo

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/repair/automaton"
	"github.com/darn/darn/internal/repair/bisect"
)

// The settings under which the bound on ticks is stated.
const attempts, agents = 2, 9

// Options says what to generate.
type Options struct {
	Bugs, Modules int
	Seed          uint64
	Home          string // darn's own folder
	Progress      func(app.Event)
}

// A Report is what was measured, beside the bounds.
type Report struct {
	Run  string    `json:"run"`
	Held bool      `json:"held"`
	Bugs []app.Bug `json:"bugs"`
	// Ticks is of all bugs together, and BugBound holds for each by itself.
	Ticks      int            `json:"ticks"`
	TickBound  int            `json:"tickBound"`
	BugBound   int            `json:"bugBound"`
	Bisection  *app.Bisection `json:"bisection"`
	ProbeBound int            `json:"probeBound"`
	Planted    string         `json:"planted"`
}

// Run makes both back-tests as one run, of which only runtime.log is kept.
func Run(ctx context.Context, o Options) (*Report, error) {
	r := &Report{
		Run: id.New("r"), TickBound: automaton.BoundAll(o.Bugs, agents, attempts), BugBound: automaton.Bound(attempts),
		ProbeBound: bisect.Bound(o.Modules),
	}
	runDir := filepath.Join(o.Home, "runs", r.Run)
	top, err := os.MkdirTemp("", "darn-demo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(top)
	if err := os.MkdirAll(runDir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(runDir, "runtime.log"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	api, err := app.Open(ctx, filepath.Join(top, "home"), "")
	if err != nil {
		return nil, err
	}
	defer api.Close()
	logger, random := log.New(file, "", 0), rand.New(rand.NewPCG(o.Seed, 0))
	options := app.Options{Attempts: attempts, Agents: agents, MaxBugs: o.Bugs + 1,
		Budget: time.Hour, Progress: func(e app.Event) {
			logger.Println(time.Now().UTC().Format(time.RFC3339Nano), e)
			o.Progress(e)
		}}
	if err := r.repair(ctx, api, options, filepath.Join(top, "bugs"), Faulty(o.Bugs, true, random)); err != nil {
		return nil, err
	}
	if err := r.bisect(ctx, api, options, filepath.Join(top, "modules"), o.Modules, random.IntN(o.Modules)); err != nil {
		return nil, err
	}
	culprit := r.Bisection.Culprit
	r.Held = len(r.Bugs) == o.Bugs && r.Ticks <= r.TickBound && r.Bisection.Probes <= r.ProbeBound &&
		culprit != nil && culprit.File == r.Planted
	for _, bug := range r.Bugs {
		r.Held = r.Held && bug.Ticks <= r.BugBound && (bug.State == "DONE" || bug.State == "ESCALATE")
	}
	return r, nil
}

// Faulty returns a project for "python3 -m unittest" with one fault in each of so many
// modules. If some are to be hopeless, every fifth needs a person.
func Faulty(bugs int, hopeless bool, random *rand.Rand) map[string]string {
	files := map[string]string{}
	names := []string{"value", "width", "height", "length", "amount", "weight", "volume", "number", "factor", "margin"}
	for i := range bugs {
		// Letters make each slip unique: one that stands in two names would count as a word of the project.
		name := names[random.IntN(len(names))] + strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(i))
		body := fmt.Sprintf("return %c%c%c%s * %d", name[0], name[2], name[1], name[3:], i+2)
		if hopeless && i%5 == 4 {
			body = fmt.Sprintf("raise NotImplementedError('choose rate %d')", i)
		}
		files[fmt.Sprintf("part%d.py", i)] = fmt.Sprintf("def scale(%s):\n    %s\n", name, body)
		files[fmt.Sprintf("test_part%d.py", i)] = fmt.Sprintf(
			"import unittest\n\nfrom part%d import scale\n\n\nclass Scale(unittest.TestCase):\n    def "+
				"test_scale(self):\n        self.assertEqual(scale(3), %d)\n", i, 3*(i+2))
	}
	return files
}

func (r *Report) repair(ctx context.Context, api *app.API, o app.Options, dir string, files map[string]string) error {
	if err := write(dir, files); err != nil {
		return err
	}
	o.Dir, o.Command, o.Strategies = dir, "python3 -m unittest", []string{"syntax", "names", "template"}
	result, err := api.Fix(ctx, o)
	if err == nil {
		r.Bugs, r.Ticks = result.Bugs, result.Cost.Ticks
	}
	return errors.Join(err, ctx.Err())
}

// bisect changes every module of a committed project, one of them for the worse.
func (r *Report) bisect(ctx context.Context, api *app.API, o app.Options, dir string, modules, planted int) (err error) {
	before := map[string]string{"main.py": fmt.Sprintf("assert all(__import__(f'm{i}').OK for i in range(%d))\n", modules)}
	after := map[string]string{}
	for i := range modules {
		before[fmt.Sprintf("m%d.py", i)], after[fmt.Sprintf("m%d.py", i)] = "OK = True\n", "OK = 1 < 2\n"
	}
	r.Planted = fmt.Sprintf("m%d.py", planted)
	after[r.Planted] = "OK = 1 > 2\n"
	if err := write(dir, before); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "sh", "-c",
		"git init -q && git add -A && git -c user.name=darn -c user.email=darn@localhost commit -qm start")
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("git: %w: %s", err, out)
	}
	if err := write(dir, after); err != nil {
		return err
	}
	o.Dir, o.Command = dir, "python3 main.py"
	r.Bisection, err = api.Bisect(ctx, o)
	return err
}

func write(dir string, files map[string]string) error {
	err := os.MkdirAll(dir, 0o700)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return err
}

package test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

var shop = map[string]string{
	"rates.py":     "RATE = 2\n",
	"cart.py":      "from rates import RATE\n\n\ndef total(n):\n    return n * RATE\n",
	"test_cart.py": "from cart import total\n\nassert [total(2), total(5)] == [6, 15]\n",
}

// mistaken edits the wrong file and adds one, whatever it is told, until it has been refused.
var mistaken = adapterFunc(func(task app.Task) map[string]string {
	if strings.Contains(task.Brief, "must follow this: Wrong file!") && strings.Contains(task.Brief, "You have ") &&
		strings.Contains(task.Brief, "attempt 1: your patch") {
		return map[string]string{"rates.py": "RATE = 3\n"}
	}
	return map[string]string{
		"lib/extra.py": "EXTRA = 1\n",
		"cart.py":      "from lib.extra import EXTRA\nfrom rates import RATE\n\n\ndef total(n):\n    return n * (RATE + EXTRA)\n",
	}
})

func shopByModel(t *testing.T) app.Options {
	t.Helper()
	o := python(t, shop)
	o.Command, o.Strategies, o.Adapter = "python3 test_cart.py", []string{"model"}, mistaken
	return o
}

func correct(t *testing.T, o app.Options, text, bug string) *app.Correction {
	t.Helper()
	c, err := history(t, o).Correct(t.Context(), text, "", bug)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func resume(t *testing.T, o app.Options) *app.Result {
	t.Helper()
	own, err := history(t, o).Resumption(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	own.Adapter = o.Adapter
	return fix(t, own)
}

func TestACorrectionTakesBackAndBindsAModelThatDoesNotListen(t *testing.T) {
	t.Parallel()
	o := shopByModel(t)
	run := fix(t, o)
	for _, vague := range []string{"That's not right", "Wrong file! It is in ratez.py"} {
		if c := correct(t, o, vague, ""); c.Applied || len(c.Questions) == 0 || ownFiles(o.Dir)["lib/extra.py"] == "" {
			t.Errorf("%s: %+v", vague, c)
		}
	}
	c := correct(t, o, "Wrong file! The rate is in rates.py", "")
	if !maps.Equal(ownFiles(o.Dir), shop) || !slices.Contains(c.Actions, "Removed lib/extra.py") || c.ResumptionPoint != run.Bugs[0].ID {
		t.Fatalf("%+v", c)
	}
	if log := testkit.Read(t, o.Home, "runs/"+run.Run+"/work-log.md"); !strings.Contains(log, "## Patch") ||
		!strings.Contains(log, "    Wrong file! The rate") {
		t.Error(log)
	}
	if r := resume(t, o); r.Attempts != 2 || r.Fixes[1].Patch.File != "rates.py" || !r.Applied {
		t.Errorf("%+v", r)
	}
}

func TestACorrectionBindsTheStrategiesToo(t *testing.T) {
	t.Parallel()
	o := shopByModel(t)
	o.Strategies, o.Adapter = nil, nil
	first := fix(t, o).Fixes[0].Patch.File
	correct(t, o, "Don't touch "+first, "")
	if r := resume(t, o); !r.Applied || r.Fixes[0].Patch.File == first {
		t.Errorf("after %s: %s\n%s", first, r.Status, r.Diff)
	}
}

func TestNamingThePatchedFileWithdrawsThePatch(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": broken})
	first := fix(t, o)
	c := correct(t, o, "The fault is in main.py, but that is not it", "")
	if wantFile(t, o, "main.py", broken); c.CorrectedIntent != "Modify main.py in another way" {
		t.Errorf("%+v", c)
	}
	if again := resume(t, o); again.Diff == first.Diff {
		t.Errorf("it is offered again:\n%s", again.Diff)
	}

	// With a bug left, the words may be about that one.
	o = python(t, map[string]string{"main.py": broken + needsAPerson})
	o.Partial = true
	partial := fix(t, o)
	if c := correct(t, o, "It is in main.py", ""); c.Applied || len(c.Questions) != 1 {
		t.Errorf("%+v", c)
	}
	correct(t, o, "It is in main.py", partial.Bugs[1].ID)
	wantFile(t, o, "main.py", mended+needsAPerson)
	correct(t, o, "It is in main.py", partial.Bugs[0].ID)
	wantFile(t, o, "main.py", broken+needsAPerson)
}

func TestOnlyTheMistakenBugIsTakenBack(t *testing.T) {
	t.Parallel()
	files := faulty(3, false)
	o := many(t, files)
	run := fix(t, o)
	_, err := history(t, o).Correct(t.Context(), "Actually the name is right", "", "b-000000000000")
	wantCode(t, err, "not_found")
	correct(t, o, "Actually the name is right", run.Bugs[1].ID)
	if now := ownFiles(o.Dir); now["part1.py"] != files["part1.py"] || now["part0.py"] == files["part0.py"] ||
		now["part2.py"] == files["part2.py"] {
		t.Errorf("the files are %q", now)
	}
	if _, err := history(t, o).Undo(t.Context(), run.Run); err != nil || !maps.Equal(ownFiles(o.Dir), files) {
		t.Errorf("the rest is not undone: %v", err)
	}
}

func TestACommittedEditIsLeftToGitRevert(t *testing.T) {
	t.Parallel()
	o := shopByModel(t)
	testkit.Commit(t, o.Dir)
	fix(t, o)
	testkit.Commit(t, o.Dir)
	taken := testkit.Git(t, o.Dir, "rev-parse", "HEAD")
	testkit.Shell(t, o.Dir, "sed -i '2a import os' cart.py")
	testkit.Commit(t, o.Dir)
	before := ownFiles(o.Dir)
	if c := correct(t, o, "Use a table, not a sum", ""); !strings.HasPrefix(c.Next,
		"git revert "+taken[:12]+" && darn resume") || !maps.Equal(ownFiles(o.Dir), before) {
		t.Errorf("%+v", c)
	}
}

func TestAnEditThatRestoresTheLastCommitIsTakenBack(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": mended})
	testkit.Commit(t, o.Dir)
	testkit.Shell(t, o.Dir, "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -q --amend --no-edit")
	testkit.Write(t, o.Dir, map[string]string{"main.py": broken})
	run := fix(t, o)
	wantFile(t, o, "main.py", mended)
	if c := correct(t, o, "Actually the name is right", ""); c.Next != "darn resume "+run.Run {
		t.Errorf("%+v", c)
	}
	wantFile(t, o, "main.py", broken)
}

type waiting chan struct{}

func (waiting) Name() string { return "waiting" }

func (w waiting) Propose(ctx context.Context, _ app.Task) (map[string]string, error) {
	close(w)
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestACorrectionHaltsARunUnderWay(t *testing.T) {
	t.Parallel()
	o := shopByModel(t)
	asked, ended := make(waiting), make(chan *app.Result)
	o.Adapter = asked
	go func() {
		r, _ := app.Fix(t.Context(), o)
		ended <- r
	}()
	<-asked
	_, err := history(t, o).Resumption(t.Context(), "")
	wantCode(t, err, "conflict")
	c := correct(t, o, "Wrong file! The rate is in rates.py", "")
	if r := <-ended; r.StopReason != "corrected" || r.Bugs[0].State != "ESCALATE" || c.ResumptionPoint != r.Bugs[0].ID {
		t.Errorf("%+v: %+v", r, c)
	}
	o.Adapter = mistaken
	if r := resume(t, o); !r.Applied || ownFiles(o.Dir)["cart.py"] != shop["cart.py"] {
		t.Errorf("%+v", r)
	}
}

func TestAResumedRunDoesNotAskAgainForWhatWasProven(t *testing.T) {
	t.Parallel()
	o := many(t, faulty(2, false))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	o.Strategies, o.Agents = []string{"model"}, 3
	o.Adapter = adapterFunc(func(task app.Task) map[string]string {
		return map[string]string{task.File: strings.NewReplacer("wieght", "weight", "vlaue", "value").Replace(testkit.Read(t, o.Dir, task.File))}
	})
	o.Progress = func(e app.Event) {
		if e.Step == "verdict" {
			interrupt()
		}
	}
	if r, err := app.Fix(ctx, o); err != nil || r.StopReason != "interrupted" {
		t.Fatalf("%+v: %v", r, err)
	}
	if r := resume(t, o); !r.Applied || r.Cost.ModelCalls != 1 || r.Fixes[0].Strategy != "model" {
		t.Errorf("%+v", r)
	}
}

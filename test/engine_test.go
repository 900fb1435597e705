package test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/cli/demo"
	"github.com/darn/darn/internal/testkit"
)

func faulty(bugs int, hopeless bool) map[string]string {
	return demo.Faulty(bugs, hopeless, rand.New(rand.NewPCG(1, 0)))
}

func many(t *testing.T, files map[string]string) app.Options {
	t.Helper()
	o := python(t, files)
	o.Command = "python3 -m unittest"
	return o
}

func states(r *app.Result) (list []string) {
	for _, bug := range r.Bugs {
		list = append(list, bug.State)
	}
	return list
}

func TestBugsSideBySideShareTheirRuns(t *testing.T) {
	t.Parallel()
	runs := map[int]int{}
	o := many(t, faulty(6, false))
	for _, o.Agents = range []int{5, 9, 18} {
		o.DryRun = true
		r := fix(t, o)
		if runs[o.Agents] = r.Cost.CommandRuns; !r.Success || !slices.Equal(states(r), slices.Repeat([]string{"DONE"}, 6)) {
			t.Errorf("%d agents: %s, %v", o.Agents, r.Status, states(r))
		}
	}
	// One run for each wave of one, three or six bugs.
	if runs[5]-runs[9] != 4 || runs[9]-runs[18] != 1 {
		t.Errorf("the runs for each number of agents are %v", runs)
	}
}

func TestAHopelessBugHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	r := fix(t, many(t, faulty(7, true)))
	if got := strings.Join(states(r), " "); got != "DONE DONE DONE DONE ESCALATE DONE DONE" ||
		r.Status != "partial" || r.Review == nil || r.Applied {
		t.Errorf("%s: %s", r.Status, got)
	}
}

func TestAPatchThatAnotherMakesNeedlessIsDroppedAmongMany(t *testing.T) {
	t.Parallel()
	files := faulty(10, false)
	// The model's patch for the last module defines the name that the first lacks.
	files["part0.py"] = "from part9 import *\n\n\ndef scale(n):\n    return n * RATE\n"
	files["part9.py"] = "RATES = 2\n\n\ndef scale(n):\n    return missing(n)\n"
	o := many(t, files)
	o.Strategies, o.Adapter = []string{"names", "model"}, adapterFunc(func(app.Task) map[string]string {
		return map[string]string{"part9.py": "RATES = RATE = 2\n\n\ndef scale(n):\n    return n * (RATE + 9)\n"}
	})
	r := fix(t, o)
	if !r.Success || strings.Contains(r.Diff, "part0.py") ||
		!slices.ContainsFunc(r.Fixes, func(a app.Attempt) bool { return a.Result == "dropped" }) {
		t.Errorf("%s:\n%s", r.Status, r.Diff)
	}
}

func TestTestsThatFailForOneReasonAreOneBug(t *testing.T) {
	t.Parallel()
	r := fix(t, pytest(t, map[string]string{
		"age.py":      "def adult(age):\n    return age > 18\n",
		"test_age.py": "from age import adult\n\n\ndef test_a():\n    assert adult(18) and not adult(17)\n\n\ndef test_b():\n    assert all(map(adult, [18, 40]))\n",
	}))
	if !r.Success || len(r.Bugs) != 1 || r.Bugs[0].Diagnostics != 2 {
		t.Errorf("%s: %+v", r.Status, r.Bugs)
	}
}

func TestAModelMayReorderTheBugsThatWait(t *testing.T) {
	o := byModel(t, "openai", splitsWords)
	testkit.Write(t, o.Dir, faulty(2, false))
	o.Command, o.Strategies, o.Agents = "python3 -m unittest test_part0 test_part1", nil, 3
	seen := standIn(t, inTurn(turn{text: "2: 99 Nobody can pay.\n7: 1 There is no such bug."}))
	r := fix(t, o)
	if first := r.Bugs[0]; !r.Success || len(*seen) != 1 || first.Suspects[0].File != "part1.py" ||
		first.Severity != 5 || first.Impact != "Nobody can pay." || r.Bugs[1].Severity != 3 {
		t.Errorf("%s after %d calls: %+v", r.Status, len(*seen), r.Bugs)
	}
}

func TestTheDemoKeepsBothBounds(t *testing.T) {
	testkit.Need(t, "python3", "git")
	t.Parallel()
	home := t.TempDir()
	r, err := demo.Run(t.Context(), demo.Options{Bugs: 5, Modules: 32, Seed: 3, Home: home, Progress: func(app.Event) {}})
	if err != nil || !r.Held {
		t.Fatalf("%+v: %v", r, err)
	}
	if log := testkit.Read(t, home, "runs/"+r.Run+"/runtime.log"); strings.Count(log, "Verifier: ") != r.Bisection.Probes ||
		!strings.Contains(log, "0.00 bits left") {
		t.Error(log)
	}
}

// BenchmarkManyBugs repairs 10 and then 100 independent bugs, with the default agents.
func BenchmarkManyBugs(b *testing.B) {
	for _, runner := range []string{"unittest", "pytest -q"} {
		b.Run(strings.Fields(runner)[0], func(b *testing.B) {
			took := map[int]time.Duration{}
			for b.Loop() {
				for _, bugs := range []int{10, 100} {
					o, began := app.Options{
						Command: "python3 -m " + runner, Dir: testkit.Project(b, faulty(bugs, false)), Home: b.TempDir(),
					}, time.Now()
					if r := fix(b, o); !r.Applied || len(r.Bugs) != bugs {
						b.Fatalf("%s, with %d bugs", r.StopReason, len(r.Bugs))
					}
					took[bugs] += time.Since(began)
				}
			}
			b.Log(took)
			b.ReportMetric(float64(took[100])/float64(took[10]), "times-ten")
		})
	}
}

// likeErrors returns a C program with so many errors of one kind.
func likeErrors(count int, line string) map[string]string {
	var text strings.Builder
	text.WriteString("#include <stdio.h>\n\n")
	for i := range count {
		name := strings.Map(func(digit rune) rune { return 'a' + digit - '0' }, fmt.Sprint(i))
		fmt.Fprintf(&text, "void show%d(long weight%s) {\n    %s\n}\n\n", i, name, strings.ReplaceAll(line, "#", name))
	}
	return map[string]string{"main.c": text.String() + "int main(void) { return 0; }\n"}
}

var likeLines = map[string]string{"formats": `printf("%d\n", weight#);`, "names": `printf("%ld %ld\n", weight#, wieght#);`}

const compileC = "cc -Wall -Werror -fsyntax-only main.c"

func TestManyErrorsShareTheirRuns(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "cc", "python3")
	for name, o := range map[string]app.Options{
		"modules": {Command: "python3 -m unittest", Dir: testkit.Project(t, faulty(20, false))},
		"formats": {Command: compileC, Dir: testkit.Project(t, likeErrors(20, likeLines["formats"]))},
		"names":   {Command: compileC, Dir: testkit.Project(t, likeErrors(20, likeLines["names"]))},
	} {
		o.Home = t.TempDir()
		if r := fix(t, o); !r.Applied || r.Cost.CommandRuns > 3 {
			t.Errorf("%s: %s after %d runs", name, r.StopReason, r.Cost.CommandRuns)
		}
	}
}

// BenchmarkLikeErrors repairs 20 and then 200 errors of one kind in one file.
func BenchmarkLikeErrors(b *testing.B) {
	for name, line := range likeLines {
		b.Run(name, func(b *testing.B) {
			took := map[int]time.Duration{}
			for b.Loop() {
				for _, count := range []int{20, 200} {
					o := app.Options{Command: compileC, Dir: testkit.Project(b, likeErrors(count, line)), Home: b.TempDir(), MaxBugs: count}
					began := time.Now()
					if r := fix(b, o); !r.Applied {
						b.Fatal(r.StopReason)
					}
					took[count] += time.Since(began)
				}
			}
			b.Log(took)
			b.ReportMetric(float64(took[200])/float64(took[20]), "times-twenty")
		})
	}
}

package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/repair/memory"
	"github.com/darn/darn/internal/testkit"
)

// An opener opens the same database again.
type opener func() (*Store, error)

// onBoth runs a test on a new SQLite database and a new Postgres one, as a project's store.
func onBoth(t *testing.T, test func(t *testing.T, s *Store, reopen opener)) {
	for name, address := range map[string]func(testing.TB) string{"sqlite": func(testing.TB) string { return "" },
		"postgres": testkit.Postgres} {
		t.Run(name, func(t *testing.T) {
			database := address(t)
			home := t.TempDir() + "/odd ?#% name"
			// Several machines may be the first at once.
			var opening sync.WaitGroup
			stores := make([]*Store, 3)
			for i := range stores {
				opening.Go(func() {
					s, err := Open(t.Context(), home, database)
					if stores[i] = s; err != nil {
						t.Error(err)
						return
					}
					t.Cleanup(func() { s.Close() })
				})
			}
			if opening.Wait(); !t.Failed() {
				test(t, stores[0].For("", "/shop"), func() (*Store, error) { return Open(t.Context(), home, database) })
			}
		})
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// gives returns a function that holds a call's results to a value.
func gives[T any](t *testing.T, want T) func(T, error) {
	return func(got T, err error) {
		t.Helper()
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}

func lacks(t *testing.T) func(any, error) {
	return func(got any, err error) {
		t.Helper()
		if !errors.Is(err, ErrNotFound) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestPruningKeepsWhatIsRecentUndoableOrWaiting(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx, now := t.Context(), time.Now()
		for i := range KeepRuns + 4 {
			must(t, s.SaveRun(ctx, fmt.Sprint(i), "make", "partial", now.AddDate(0, 0, -100+i), nil),
				s.SaveCheckpoint(ctx, fmt.Sprint(i), i))
		}
		must(t, s.AddWrite(ctx, "w", "0", nil, nil), s.SaveReview(ctx, Review{ID: "rv", Run: "1", Status: "pending"}))
		gives[[]string](t, nil)(s.Prune(ctx, now.AddDate(0, 0, -80)))
		pruned, err := s.Prune(ctx, now)
		gives(t, []string{"2", "3"})(slices.Sorted(slices.Values(pruned)), err)
	})
}

func TestARunIsItsProjectsUntilItMoves(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx, now, elsewhere := t.Context(), time.Now(), s.For("", "/other")
		must(t, s.SaveRun(ctx, "r", "make \x00\xff", record.Running, now, 1), s.SaveCheckpoint(ctx, "r", "early"),
			s.SaveCheckpoint(ctx, "r", "late"))
		// What an earlier start still saves does not count.
		must(t, s.SaveRun(ctx, "r", "make", "failed", now.Add(-time.Minute), 2), s.For("other", "/other").MoveRun(ctx, "r"))
		want := Run{ID: "r", Project: "/shop", Command: "make \uFFFD\uFFFD", Status: record.Running, Started: stamp(now), Result: "1"}
		gives(t, []Run{want})(s.Unfinished(ctx))
		lacks(t)(elsewhere.Run(ctx, "r"))

		must(t, elsewhere.MoveRun(ctx, "r"), s.SetRun(ctx, "r", "repaired", 3))
		want.Project, want.Status, want.Result = "/other", "repaired", "3"
		gives(t, []Run{want})(elsewhere.Runs(ctx, 5))
		var state string
		_, err := elsewhere.Checkpoint(ctx, "", &state)
		gives(t, "late")(state, err)
	})
}

func TestWritesTakeTurns(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx, rest := t.Context(), []patch.Change{{File: "b", Old: []byte("\x00"), New: []byte("\xff")}}
		must(t, s.SaveRun(ctx, "r", "make", "repaired", time.Now(), nil), s.AddWrite(ctx, "w1", "r", nil, nil),
			s.AddWrite(ctx, "w2", "r", nil, rest))
		gives(t, rest)(s.LastWrite(ctx, "r"))
		gives(t, true)(s.HasWrite(ctx, "w2"))
		last, err := s.LastApplied(ctx, record.Local)
		gives(t, 3)(last.Turns, err)
		lacks(t)(s.LastApplied(ctx, "other"))
		must(t, s.AddWrite(ctx, "w3", "r", nil, nil))
		lacks(t)(s.LastApplied(ctx, ""))
	})
}

func TestMemoryIsOneOwnersInAllProjects(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx, fix := t.Context(), record.Fix{
			ID: "m", Run: "r", Strategy: "model", Confidence: evidence.Likely, Failure: "NameError: rate",
			Code: "return rate", Pattern: "{}",
		}
		must(t, s.Remember(ctx, []record.Fix{fix}, memory.Keys), s.NoteFlaky(ctx, "test_a"), s.NoteFlaky(ctx, "test_a"))
		for owner, want := range map[string]int{record.Local: 1, "other": 0} {
			found, err := s.For(owner, "/other").Filed(ctx, memory.Keys(fix.Failure, fix.Code))
			gives(t, want)(len(found), err)
		}
		gives(t, []string{"model"})(s.Winners(ctx))
		gives(t, []string{"test_a"})(s.Flaky(ctx))
		must(t, s.MarkUndone(ctx, "r", true))
		stayed, undone, err := s.Standing(ctx, "{}")
		gives(t, [2]int{0, 1})([2]int{stayed, undone}, err)
		must(t, s.Forget(ctx, "m"))
		gives[[]record.Fix](t, nil)(s.Fixes(ctx, 5))
	})
}

func TestWhatBelongsToAnAppGoesWithItsOwner(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx := t.Context()
		must(t, s.SaveApp(ctx, "shop", "first", "settings"), s.SaveIntent(ctx, "i", "first", "shop", "w1", "intent"))
		gives[[]string](t, nil)(s.SaveWalk(ctx, "w1", "first", "shop", []string{"f"}, "early"))
		gives[[]string](t, nil)(s.SaveWalk(ctx, "w2", "first", "shop", nil, "late"))
		gives(t, "early")(WalkOf[string](ctx, s, "f"))
		gives(t, []string{"early"})(WalksBefore[string](ctx, s, "w2"))
		gives(t, []string{"intent"})(Intents[string](ctx, s, "shop", ""))
		for _, want := range []string{"first", ""} {
			for kind, id := range map[record.Kind]string{record.AWalk: "w1", record.AFinding: "f", record.AnIntent: "i"} {
				gives(t, want)(s.OwnerOf(ctx, kind, id))
			}
			must(t, s.SaveApp(ctx, "shop", "second", "settings"))
		}
		must(t, s.RemoveApp(ctx, "shop"))
		lacks(t)(App[string](ctx, s, "shop"))
	})
}

func TestADeliveryIsRecordedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx := t.Context()
		must(t, s.SaveIntent(ctx, "i", record.Local, "shop", "w", nil))
		for _, value := range []string{"early", "late"} {
			must(t, s.BeginApply(ctx, "i", record.Local, value), s.SaveClosure(ctx, "shop", "print", record.Local, value),
				s.SaveTicket(ctx, "jira", "print", record.Local, value))
		}
		gives(t, []string{"late"})(Applies[string](ctx, s))
		gives(t, "late")(Closure[string](ctx, s, "shop", "print"))
		gives(t, "early")(s.Ticket(ctx, "jira", "print"))
		must(t, s.EndApply(ctx, "i"))
		gives(t, []string{})(Applies[string](ctx, s))
	})
}

func TestPagesHaveEachOfTheOwnersRecordsOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx, now := t.Context(), time.Now()
		for i, owner := range []string{record.Local, record.Local, "other", record.Local, record.Local, record.Local} {
			id := fmt.Sprint(i)
			must(t, s.For(owner, "/shop").SaveRun(ctx, id, "make", "failed", now, nil),
				s.SaveReview(ctx, Review{ID: id, Run: id, Status: "pending"}), s.SaveIntent(ctx, id, owner, "shop", "w", i))
			_, err := s.SaveWalk(ctx, id, owner, "shop", nil, i)
			_, again := s.AddTask(ctx, record.Task{ID: id, Owner: owner}, 10)
			must(t, err, again)
		}
		want, text := []string{"5", "4", "3", "1", "0"}, func(b []byte) string { return string(b) }
		gives(t, want)(all(func(p record.Page) ([]Run, string, error) { return s.RunPage(ctx, p, "/shop", "", nil) },
			func(r Run) string { return r.ID }))
		gives(t, want)(all(func(p record.Page) ([]Review, string, error) { return s.ReviewPage(ctx, p, "", "", "pending", nil) },
			func(r Review) string { return r.ID }))
		gives(t, want)(all(func(p record.Page) ([]record.Task, string, error) { return s.TaskPage(ctx, p, "", record.Unended, nil) },
			func(r record.Task) string { return r.ID }))
		gives(t, want)(all(func(p record.Page) ([][]byte, string, error) { return s.WalkPage(ctx, p, "shop", nil) }, text))
		for _, walk := range []string{"", "w"} {
			gives(t, want)(all(func(p record.Page) ([][]byte, string, error) { return s.IntentPage(ctx, p, walk) }, text))
		}
	})
}

func TestTheListOfRunsHasThoseThatNeverBegan(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx := t.Context()
		for i, app := range []string{"shop", "blog", "shop", "shop"} {
			id := fmt.Sprint(i)
			_, err := s.AddTask(ctx, record.Task{ID: "t" + id, Owner: record.Local, Run: id, App: app, Subject: "f", Input: id}, 10)
			if must(t, err); i == 2 {
				must(t, s.SaveRun(ctx, id, "make", "failed", time.Now(), nil), s.AddEvent(ctx, "t2", record.Event{Message: "early"}),
					s.AddEvent(ctx, "t2", record.Event{Message: "late"}))
			}
		}
		list := func(project, app string, keep func(Run) bool) ([]string, error) {
			return all(func(p record.Page) ([]Run, string, error) { return s.RunPage(ctx, p, project, app, keep) }, func(r Run) string { return r.ID })
		}
		gives(t, []string{"3", "2", "1", "0"})(list("", "", nil))
		gives(t, []string{"3", "2", "0"})(list("", "shop", nil))
		gives(t, []string{"2"})(list("/shop", "", nil))
		gives(t, []string{"0"})(list("", "", func(r Run) bool { return r.ID == "0" }))
		latest, err := s.LatestTask(ctx, "f")
		gives(t, "t3")(latest.ID, err)
		like, err := s.TaskLike(ctx, record.Task{Owner: record.Local, Input: "2"})
		gives(t, "t2 late")(like.ID+" "+like.Progress, err)
		must(t, s.EndTask(ctx, "t2", record.Done, nil))
		lacks(t)(s.TaskLike(ctx, record.Task{Owner: record.Local, Input: "2"}))
	})
}

func all[T any](list func(record.Page) ([]T, string, error), id func(T) string) (ids []string, err error) {
	for p := (record.Page{Limit: 2}); ; {
		var items []T
		items, p.Cursor, err = list(p)
		for _, item := range items {
			ids = append(ids, id(item))
		}
		if err != nil || p.Cursor == "" {
			return ids, err
		}
	}
}

func TestATaskEndsOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx := t.Context()
		_, err := s.AddTask(ctx, record.Task{ID: "t", Owner: record.Local, Operation: record.Job, Run: "r"}, 1)
		lacks(t)(s.AddTask(ctx, record.Task{ID: "one too many", Owner: record.Local}, 1))
		stale, again := s.StartTask(ctx, "t")
		_, third := s.StartTask(ctx, "t")
		must(t, err, again, third, s.RequeueTask(ctx, stale), s.SaveRun(ctx, "r", "make", "repaired", time.Now(), nil))
		gives(t, 1)(s.CountTasks(ctx, record.Running))

		must(t, s.AddEvent(ctx, "t", record.Event{Message: "one"}), s.AddEvent(ctx, "t", record.Event{
			Message: strings.Repeat("é", 2*maxMessage),
		}))
		gives(t, []record.Event{{Number: 2, Message: strings.Repeat("é", maxMessage)}})(s.Events(ctx, "t", 1))

		must(t, s.EndTask(ctx, "t", record.Done, "first"), s.EndTask(ctx, "t", record.Failed, "second"), s.PruneTasks(ctx, time.Now()))
		task, err := s.Task(ctx, "r")
		gives(t, `done "first"`)(task.Status+" "+task.Result, err)
		lacks(t)(s.StartTask(ctx, "t"))
		gives[[]record.Task](t, nil)(s.UnendedTasks(ctx))

		must(t, s.PruneTasks(ctx, time.Now().AddDate(0, 0, KeepDays+1)))
		lacks(t)(s.OwnerOf(ctx, record.ARun, "r"))
	})
}

func TestATokenIsKeptHashedUntilItIsRevoked(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, _ opener) {
		ctx := t.Context()
		id, secret, err := s.CreateToken(ctx, "ci")
		must(t, err)
		gives(t, "ci")(s.Bearer(ctx, secret))
		stored, err := first(rows(ctx, s, one[string], `SELECT id || owner || created || sha256 FROM tokens`))
		gives(t, false)(strings.Contains(stored, secret), err)
		lacks(t)(s.Bearer(ctx, hashOfSecret(secret)))
		gives(t, id)(s.RevokeToken(ctx, secret))
		lacks(t)(s.Bearer(ctx, secret))
		gives(t, []Token{})(s.Tokens(ctx))
	})
}

func TestALaterFormatIsLeftAlone(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store, reopen opener) {
		must(t, s.exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)"))
		if _, err := reopen(); err == nil || !strings.Contains(err.Error(), "later darn") {
			t.Errorf("got %v", err)
		}
	})
}

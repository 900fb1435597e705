package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/darn/darn/internal/base/patch"
)

// A Run is the record of one run of darn fix.
type Run struct {
	ID, Project, Command, Status string
	Folder                       string // the identity of the project's folder, or ""
	Started                      string // RFC 3339
	Result                       string // JSON
	// Turns counts the run's writes. While it is odd, the patch is in the files.
	Turns int
}

// Applied reports whether the run's patch is in the files.
func (r Run) Applied() bool { return r.Turns%2 == 1 }

// Undone reports whether it was written, and has been taken back.
func (r Run) Undone() bool { return r.Turns > 0 && !r.Applied() }

const (
	runColumns = `id, project, folder, command, status, started, result, (SELECT count(*) FROM writes WHERE run = runs.id)`
	selectRuns = `SELECT ` + runColumns + ` FROM runs WHERE project = $1 `
)

func runFields(r *Run) []any {
	return []any{&r.ID, &r.Project, &r.Folder, &r.Command, &r.Status, &r.Started, &r.Result, &r.Turns}
}

// SaveRun adds a run, or replaces its result. Once it has been started anew, what an earlier start still saves is ignored.
func (s *Store) SaveRun(ctx context.Context, id, command, status string, started time.Time, result any) error {
	return s.save(ctx, `INSERT INTO runs (result, id, owner, project, command, started, status, folder)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (id) DO UPDATE SET started = excluded.started, status = excluded.status, result = excluded.result
		WHERE runs.started <= excluded.started`, result, id, s.owner, s.project, command, stamp(started), status, s.folder)
}

// SetRun replaces a run's status and result.
func (s *Store) SetRun(ctx context.Context, id, status string, result any) error {
	return s.save(ctx, `UPDATE runs SET result = $1, status = $3 WHERE id = $2`, result, id, status)
}

// MoveRun gives the store's project one of the owner's runs that began in another checkout.
func (s *Store) MoveRun(ctx context.Context, id string) error {
	return s.exec(ctx, `UPDATE runs SET project = $3, folder = $4 WHERE id = $1 AND owner = $2`, id, s.owner, s.project, s.folder)
}

// Runs returns up to limit of the project's runs, the newest first.
func (s *Store) Runs(ctx context.Context, limit int) ([]Run, error) {
	return rows(ctx, s, runFields, selectRuns+`ORDER BY started DESC LIMIT $2`, s.project, limit)
}

// Run returns one run. A store without a project finds that of any.
func (s *Store) Run(ctx context.Context, id string) (Run, error) {
	return first(rows(ctx, s, runFields, `SELECT `+runColumns+` FROM runs WHERE id = $2 AND $1 IN (project, '')`, s.project, id))
}

// LastApplied returns the run whose patch was the last to be written and is still in the files. It is one owner's, or with "" anyone's.
func (s *Store) LastApplied(ctx context.Context, owner string) (Run, error) {
	return first(rows(ctx, s, runFields, selectRuns+`AND $2 IN (owner, '') AND (SELECT count(*) FROM writes WHERE run = runs.id) % 2 = 1
		ORDER BY (SELECT max(written) FROM writes WHERE run = runs.id) DESC LIMIT 1`, s.project, owner))
}

// AddWrite records a run's next write. If that takes back only a part of its patch, the rest is recorded as applied anew.
func (s *Store) AddWrite(ctx context.Context, id, run string, changes, rest []patch.Change) error {
	return s.transact(ctx, func(exec func(string, ...any)) {
		add := func(id string, changes []patch.Change) {
			text, _ := json.Marshal(changes) // it is plain data
			exec(`INSERT INTO writes (id, owner, run, turn, written, changes)
				VALUES ($1, (SELECT owner FROM runs WHERE id = $2), $2, (SELECT count(*) + 1 FROM writes WHERE run = $2), $3, $4)`,
				id, run, stamp(time.Now()), string(text))
		}
		if add(id, changes); len(rest) > 0 {
			add(id+"-rest", rest)
		}
	})
}

// HasWrite reports whether a write was recorded.
func (s *Store) HasWrite(ctx context.Context, id string) (bool, error) {
	return first(rows(ctx, s, one[bool], `SELECT count(*) > 0 FROM writes WHERE id = $1`, id))
}

// LastWrite returns what a run's last write changed.
func (s *Store) LastWrite(ctx context.Context, run string) ([]patch.Change, error) {
	return first(documents[[]patch.Change](ctx, s, `SELECT changes FROM writes WHERE run = $1 ORDER BY turn DESC LIMIT 1`, run))
}

// A Write is one of a run's. An odd Turn applies the run's patch, and an even one takes it back.
type Write struct {
	Run, Written string
	Turn         int
	Changes      string // JSON
}

// WritesSince returns the project's writes from a time on, or from its first undo if that came earlier. The oldest comes first.
func (s *Store) WritesSince(ctx context.Context, since string) ([]Write, error) {
	const ofProject = `FROM writes JOIN runs ON runs.id = run WHERE project = $1`
	return rows(ctx, s, func(w *Write) []any { return []any{&w.Run, &w.Written, &w.Turn, &w.Changes} },
		`SELECT run, written, turn, changes `+ofProject+`
		AND (written >= $2 OR written >= (SELECT min(written) `+ofProject+` AND turn % 2 = 0))
		ORDER BY written, turn`, s.project, since)
}

// The rule by which runs are pruned.
const (
	KeepDays = 30
	KeepRuns = 50
)

// Prune deletes the runs that are older than KeepDays and not among the
// project's newest KeepRuns, and returns their ids. The last run that can be
// undone stays, and so does one whose patch waits for review.
func (s *Store) Prune(ctx context.Context, now time.Time) ([]string, error) {
	undoable, _ := s.LastApplied(ctx, "") // there may be none
	return rows(ctx, s, one[string], `DELETE FROM runs WHERE project = $1 AND started < $2 AND id <> $3
		AND id NOT IN (SELECT id FROM runs WHERE project = $1 ORDER BY started DESC LIMIT $4)
		AND (status = 'failed' OR id NOT IN (SELECT run FROM reviews WHERE status = 'pending'))
		RETURNING id`, s.project, stamp(now.AddDate(0, 0, -KeepDays)), undoable.ID, KeepRuns)
}

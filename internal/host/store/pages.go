package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/record"
)

// MaxScan is how many records are looked at for one page. A search that has not filled the page by then returns what it has, and a cursor.
const MaxScan = 1000

// A list is a statement in parts. table names the rows that have the owner and the id. from is by default that table.
// The condition may be empty, and has parameters from $5.
type list struct {
	columns, table, from, time, condition string
}

// page returns a page of a list, and the cursor of the next or "". It takes as long at any depth.
// keep, unless it is nil, is asked about each record in turn, and the page has just those that it accepts.
func page[T any](ctx context.Context, s *Store, p record.Page, fields func(*T) []any, keep func(T) bool, l list,
	args ...any) (items []T, next string, err error) {
	type keyed struct {
		item     T
		time, id string
	}
	statement := fmt.Sprintf(`SELECT %s, %s, %s.id FROM %s WHERE %[3]s.owner = $1 AND (%[2]s, %[3]s.id) < ($2, $3) AND %[5]s `+
		`ORDER BY %[2]s DESC, %[3]s.id DESC LIMIT $4`, l.columns, l.time, l.table, cmp.Or(l.from, l.table), cmp.Or(l.condition, "true"))
	next = cmp.Or(p.Cursor, "9999")
	for scanned, batch := 0, p.Limit+1; ; batch = 200 {
		time, id, _ := strings.Cut(next, "_")
		found, err := rows(ctx, s, func(k *keyed) []any { return append(fields(&k.item), &k.time, &k.id) },
			statement, append([]any{s.owner, time, id, batch}, args...)...)
		for _, k := range found {
			if len(items) == p.Limit || scanned == MaxScan {
				return items, next, nil
			}
			if keep == nil || keep(k.item) {
				items = append(items, k.item)
			}
			scanned, next = scanned+1, k.time+"_"+k.id
		}
		if len(found) < batch {
			return items, "", err
		}
	}
}

// ofProjectOrApp holds for the runs of the project $5 and those of tasks for the app $6. If both are empty, it holds for all.
const ofProjectOrApp = `($5 = '' AND $6 = '' OR $5 <> '' AND project = $5
	OR $6 <> '' AND EXISTS (SELECT 1 FROM tasks WHERE tasks.run = runs.id AND app = $6))`

// runsAndUnbegun has, besides the runs, one with no project and no result for each task that has not begun its own.
const runsAndUnbegun = `(SELECT id, owner, project, folder, command, status, started, result FROM runs UNION ALL
	SELECT run, owner, '', '', command, '', created, '' FROM tasks
	WHERE run <> '' AND NOT EXISTS (SELECT 1 FROM runs WHERE runs.id = tasks.run)) AS runs`

// RunPage lists the runs of a project or an app, or with neither all.
func (s *Store) RunPage(ctx context.Context, p record.Page, project, app string, keep func(Run) bool) ([]Run, string, error) {
	return page(ctx, s, p, runFields, keep, list{runColumns, "runs", runsAndUnbegun, "started", ofProjectOrApp}, project, app)
}

// ReviewPage lists reviews as RunPage does runs, with a status or with "" any.
func (s *Store) ReviewPage(ctx context.Context, p record.Page, project, app, status string,
	keep func(Review) bool) ([]Review, string, error) {
	const condition = ofProjectOrApp + ` AND $7 IN (` + reviewStatus + `, '')`
	return page(ctx, s, p, reviewFields, keep, list{reviewColumns, "reviews", reviewTable, "started", condition}, project, app, status)
}

// WalkPage lists walks of an app, or with "" of all, as JSON.
func (s *Store) WalkPage(ctx context.Context, p record.Page, app string, keep func([]byte) bool) ([][]byte, string, error) {
	return page(ctx, s, p, one[[]byte], keep, list{"result", "walks", "", "started", `$5 IN (app, '')`}, app)
}

// IntentPage lists intents of a walk, or with "" of all, as JSON.
func (s *Store) IntentPage(ctx context.Context, p record.Page, walk string) ([][]byte, string, error) {
	// Each case has an index of its own, which one condition for both would not use.
	if walk == "" {
		return page(ctx, s, p, one[[]byte], nil, list{"body", "intents", "", "created", ""})
	}
	return page(ctx, s, p, one[[]byte], nil, list{"body", "intents", "", "created", `walk = $5`}, walk)
}

// TaskPage lists the tasks of an app that have a status, without their input and reply. "" stands for any.
func (s *Store) TaskPage(ctx context.Context, p record.Page, app, status string,
	keep func(record.Task) bool) ([]record.Task, string, error) {
	columns := strings.Replace(briefColumns, "result", `CASE WHEN status = 'done' THEN '' ELSE result END`, 1)
	return page(ctx, s, p, taskFields, keep,
		list{columns, "tasks", "", "created", `$5 IN (app, '') AND ($6 IN (status, '') OR $6 = $7 AND ` + unended + `)`},
		app, status, record.Unended)
}

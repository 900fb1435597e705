package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/record"
)

// A list is a statement in parts. Its condition may be empty, and has parameters from $5.
type list struct {
	columns, table, time, condition string
}

// page returns a page of a list, and the cursor of the next or "". It takes as long at any depth.
func page[T any](ctx context.Context, s *Store, p record.Page, fields func(*T) []any, l list,
	args ...any) (items []T, next string, err error) {
	type keyed struct {
		item     T
		time, id string
	}
	time, id, _ := strings.Cut(cmp.Or(p.Cursor, "9999"), "_")
	table := strings.Fields(l.table)[0]
	found, err := rows(ctx, s, func(k *keyed) []any { return append(fields(&k.item), &k.time, &k.id) },
		fmt.Sprintf(`SELECT %s, %s, %s.id FROM %s WHERE %[3]s.owner = $1 AND (%[2]s, %[3]s.id) < ($2, $3) AND %[5]s `+
			`ORDER BY %[2]s DESC, %[3]s.id DESC LIMIT $4`,
			l.columns, l.time, table, l.table, cmp.Or(l.condition, "true")),
		append([]any{s.owner, time, id, p.Limit + 1}, args...)...)
	if len(found) > p.Limit {
		found = found[:p.Limit]
		next = found[p.Limit-1].time + "_" + found[p.Limit-1].id
	}
	for _, k := range found {
		items = append(items, k.item)
	}
	return items, next, err
}

// RunPage lists runs of a project, or with "" of all.
func (s *Store) RunPage(ctx context.Context, p record.Page, project string) ([]Run, string, error) {
	return page(ctx, s, p, runFields, list{runColumns, "runs", "started", `$5 IN (project, '')`}, project)
}

// ReviewPage lists reviews of a project and with a status. "" stands for any.
func (s *Store) ReviewPage(ctx context.Context, p record.Page, project, status string) ([]Review, string, error) {
	return page(ctx, s, p, reviewFields, list{
		reviewColumns, reviewTable, "started", `$5 IN (project, '') AND $6 IN (` + reviewStatus + `, '')`,
	}, project, status)
}

// WalkPage lists walks of an app, or with "" of all, as JSON.
func (s *Store) WalkPage(ctx context.Context, p record.Page, app string) ([][]byte, string, error) {
	return page(ctx, s, p, one[[]byte], list{"result", "walks", "started", `$5 IN (app, '')`}, app)
}

// IntentPage lists intents of a walk, or with "" of all, as JSON.
func (s *Store) IntentPage(ctx context.Context, p record.Page, walk string) ([][]byte, string, error) {
	// Each case has an index of its own, which one condition for both would not use.
	if walk == "" {
		return page(ctx, s, p, one[[]byte], list{"body", "intents", "created", ""})
	}
	return page(ctx, s, p, one[[]byte], list{"body", "intents", "created", `walk = $5`}, walk)
}

// TaskPage lists tasks, without their input and result.
func (s *Store) TaskPage(ctx context.Context, p record.Page) ([]record.Task, string, error) {
	return page(ctx, s, p, taskFields, list{strings.Replace(briefColumns, "result", "''", 1), "tasks", "created", ""})
}

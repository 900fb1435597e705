package store

import (
	"context"
	"encoding/json"

	"github.com/darn/darn/internal/base/record"
)

// SaveCheckpoint adds or replaces what it takes to go on with a run.
func (s *Store) SaveCheckpoint(ctx context.Context, run string, state any) error {
	return s.save(ctx, `INSERT INTO checkpoints (state, run, owner) VALUES ($1, $2, $3) ON CONFLICT (run) DO UPDATE `+
		`SET state = excluded.state`, state, run, s.owner)
}

// Checkpoint reads the checkpoint of a run, or with "" of the newest that has one, and returns the run's id.
func (s *Store) Checkpoint(ctx context.Context, run string, state any) (string, error) {
	row, err := first(rows(ctx, s, func(row *[2]string) []any { return []any{&row[0], &row[1]} },
		`SELECT run, state FROM checkpoints JOIN runs ON runs.id = run WHERE project = $1 AND $2 IN (run, '') ORDER `+
			`BY started DESC LIMIT 1`, s.project, run))
	if err != nil {
		return "", err
	}
	return row[0], json.Unmarshal([]byte(row[1]), state)
}

// Unfinished returns the runs that are under way, or were killed.
func (s *Store) Unfinished(ctx context.Context) ([]Run, error) {
	return rows(ctx, s, runFields, selectRuns+`AND status = $2`, s.project, record.Running)
}

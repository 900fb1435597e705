package store

import (
	"context"
)

// FormerPaths returns the other paths at which the project's folder has had runs.
func (s *Store) FormerPaths(ctx context.Context) ([]string, error) {
	if s.folder == "" {
		return nil, nil
	}
	return rows(ctx, s, one[string], `SELECT DISTINCT project FROM runs WHERE folder = $1 AND project <> $2`, s.folder, s.project)
}

// Adopt gives the project the runs that a folder has had at another path, and their fixes.
func (s *Store) Adopt(ctx context.Context, path, folder string) error {
	const theirs = `project = $2 AND folder IN ($3, '')`
	return s.transact(ctx, func(exec func(string, ...any)) {
		exec(`UPDATE fixes SET project = $1 WHERE run IN (SELECT id FROM runs WHERE `+theirs+`)`, s.project, path, folder)
		exec(`UPDATE runs SET project = $1 WHERE `+theirs, s.project, path, folder)
	})
}

// AppliedElsewhere returns the latest runs of other projects whose patch is in their files, or else the one that is named.
func (s *Store) AppliedElsewhere(ctx context.Context, run string) ([]Run, error) {
	return rows(ctx, s, runFields, `SELECT `+runColumns+` FROM runs WHERE project <> $1 AND $2 IN (id, '')
		AND (SELECT count(*) FROM writes WHERE run = runs.id) % 2 = 1 ORDER BY started DESC LIMIT 200`, s.project, run)
}

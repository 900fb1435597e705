package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/record"
)

// perKey is how many of the fixes under one key are recalled, the newest first.
const perKey = 40

const fixColumns = `id, run, project, fixes.created, strategy, confidence, failure, code, diff, pattern, undone`

func fixFields(f *record.Fix) []any {
	return []any{&f.ID, &f.Run, &f.Project, &f.Created, &f.Strategy, &f.Confidence, &f.Failure, &f.Code, &f.Diff, &f.Pattern, &f.Undone}
}

func hashOf(pattern string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(pattern))) }

// Remember keeps fixes of the project, all or none. Each is filed under its keys.
func (s *Store) Remember(ctx context.Context, fixes []record.Fix, keys func(failure, code string) []int64) error {
	return s.transact(ctx, func(exec func(string, ...any)) {
		for _, f := range fixes {
			now := stamp(time.Now())
			exec(`INSERT INTO fixes (id, owner, project, run, created, strategy, confidence,
				failure, code, diff, pattern, pattern_hash, undone) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, false)`,
				f.ID, s.owner, s.project, f.Run, now, f.Strategy, int(f.Confidence), f.Failure, f.Code,
				f.Diff, f.Pattern, hashOf(f.Pattern))
			for _, key := range keys(f.Failure, f.Code) {
				exec(`INSERT INTO fix_keys (owner, hash, created, fix) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
					s.owner, key, now, f.ID)
			}
		}
	})
}

// Filed returns the owner's newest fixes under each of some keys.
func (s *Store) Filed(ctx context.Context, keys []int64) (fixes []record.Fix, err error) {
	for _, key := range keys {
		found, err := rows(ctx, s, fixFields, `SELECT `+fixColumns+` FROM fix_keys JOIN fixes ON id = fix
			WHERE fix_keys.owner = $1 AND hash = $2 ORDER BY fix_keys.created DESC LIMIT $3`, s.owner, key, perKey)
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			if !slices.ContainsFunc(fixes, func(other record.Fix) bool { return other.ID == f.ID }) {
				fixes = append(fixes, f)
			}
		}
	}
	return fixes, nil
}

// Standing counts the fixes with a pattern that have stayed, and those that were undone or rejected.
func (s *Store) Standing(ctx context.Context, pattern string) (stayed, undone int, err error) {
	const count = `(SELECT count(*) FROM (SELECT 1 FROM fixes WHERE owner = $1 AND pattern_hash = $2 AND undone = %t LIMIT 1000) AS few)`
	err = s.db.QueryRowContext(ctx, `SELECT `+fmt.Sprintf(count, false)+`, `+fmt.Sprintf(count, true),
		s.owner, hashOf(pattern)).Scan(&stayed, &undone)
	return stayed, undone, err
}

// MarkUndone marks a run's fixes as undone or rejected, or as standing again.
func (s *Store) MarkUndone(ctx context.Context, run string, undone bool) error {
	return s.exec(ctx, `UPDATE fixes SET undone = $2 WHERE run = $1`, run, undone)
}

// Fixes returns up to limit of the owner's fixes, the newest first.
func (s *Store) Fixes(ctx context.Context, limit int) ([]record.Fix, error) {
	return rows(ctx, s, fixFields, `SELECT `+fixColumns+` FROM fixes WHERE owner = $1 ORDER BY created DESC LIMIT $2`, s.owner, limit)
}

// Forget deletes a fix, and the others that have its pattern.
func (s *Store) Forget(ctx context.Context, id string) error {
	_, err := first(rows(ctx, s, one[string], `DELETE FROM fixes WHERE owner = $1
		AND (id = $2 OR pattern_hash IN (SELECT pattern_hash FROM fixes WHERE owner = $1 AND id = $2 AND pattern <> ''))
		RETURNING id`, s.owner, id))
	return err
}

// Winners returns the strategies whose fixes have stayed in the project, the one with the most first.
func (s *Store) Winners(ctx context.Context) ([]string, error) {
	return rows(ctx, s, one[string], `SELECT strategy FROM fixes WHERE owner = $1 AND project = $2 AND NOT undone `+
		`GROUP BY strategy ORDER BY count(*) DESC, strategy`, s.owner, s.project)
}

// NoteFlaky records that a test has both passed and failed on the same code.
func (s *Store) NoteFlaky(ctx context.Context, test string) error {
	return s.exec(ctx, `INSERT INTO flaky_tests (owner, project, test, seen) VALUES ($1, $2, $3, $4)
		ON CONFLICT (owner, project, test) DO UPDATE SET seen = excluded.seen`, s.owner, s.project, test, stamp(time.Now()))
}

// Flaky returns the tests that were last seen to do so.
func (s *Store) Flaky(ctx context.Context) ([]string, error) {
	return rows(ctx, s, one[string], `SELECT test FROM flaky_tests WHERE owner = $1 AND project = $2 ORDER BY seen `+
		`DESC LIMIT 20`, s.owner, s.project)
}

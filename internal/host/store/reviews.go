package store

import "context"

// A Review is the record of a bundle that was left for a person.
type Review struct {
	ID, Run, Status, SHA256   string
	Command, Created, Project string // those of the run
}

const (
	// reviewStatus is the stored one, unless an approved patch has been taken back.
	reviewStatus = `CASE WHEN reviews.status = 'approved' AND (SELECT max(turn) FROM writes WHERE writes.run = reviews.run) % 2 = 0
		THEN 'undone' ELSE reviews.status END`
	reviewColumns = `reviews.id, run, ` + reviewStatus + `, sha256, command, started, project`
	reviewTable   = `reviews JOIN runs ON runs.id = run`
	selectReviews = `SELECT ` + reviewColumns + ` FROM ` + reviewTable + ` WHERE $1 IN (project, '') `
)

func reviewFields(r *Review) []any {
	return []any{&r.ID, &r.Run, &r.Status, &r.SHA256, &r.Command, &r.Created, &r.Project}
}

// SaveReview adds or replaces the review of a run.
func (s *Store) SaveReview(ctx context.Context, r Review) error {
	return s.exec(ctx, `INSERT INTO reviews (id, owner, run, status, sha256) VALUES ($1, (SELECT owner FROM runs WHERE id = $2), $2, $3, $4)
		ON CONFLICT (run) DO UPDATE SET id = excluded.id, status = excluded.status, sha256 = excluded.sha256`,
		r.ID, r.Run, r.Status, r.SHA256)
}

// Reviews returns the project's reviews, the newest first.
func (s *Store) Reviews(ctx context.Context) ([]Review, error) {
	return rows(ctx, s, reviewFields, selectReviews+`ORDER BY started DESC`, s.project)
}

// Review returns the review that has an id, or whose run has it. A store without a project finds that of any.
func (s *Store) Review(ctx context.Context, id string) (Review, error) {
	return first(rows(ctx, s, reviewFields, selectReviews+`AND (reviews.id = $2 OR run = $2)`, s.project, id))
}

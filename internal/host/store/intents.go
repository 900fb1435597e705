package store

import (
	"context"
	"time"
)

// WalkOf returns the walk that has a finding.
func WalkOf[T any](ctx context.Context, s *Store, finding string) (T, error) {
	return first(documents[T](ctx, s, `SELECT result FROM walks JOIN findings ON walk = walks.id WHERE findings.id = $1`, finding))
}

// SaveIntent adds or replaces a fix intent.
func (s *Store) SaveIntent(ctx context.Context, id, owner, app, walk string, intent any) error {
	return s.save(ctx, `INSERT INTO intents (body, id, owner, app, walk, created) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (id) DO UPDATE SET body = excluded.body`, intent, id, owner, app, walk, stamp(time.Now()))
}

// Intent returns one.
func Intent[T any](ctx context.Context, s *Store, id string) (T, error) {
	return first(documents[T](ctx, s, `SELECT body FROM intents WHERE id = $1`, id))
}

// Intents returns those of an app and of a walk, the newest first. "" stands for any.
func Intents[T any](ctx context.Context, s *Store, app, walk string) ([]T, error) {
	return documents[T](ctx, s, `SELECT body FROM intents WHERE $1 IN (app, '') AND $2 IN (walk, '') ORDER BY created DESC`, app, walk)
}

// BeginApply records what it takes to go back from an apply.
func (s *Store) BeginApply(ctx context.Context, intent, owner string, apply any) error {
	return s.save(ctx, `INSERT INTO applies (body, intent, owner) VALUES ($1, $2, $3) ON CONFLICT (intent) DO UPDATE `+
		`SET body = excluded.body`, apply, intent, owner)
}

// EndApply forgets that.
func (s *Store) EndApply(ctx context.Context, intent string) error {
	return s.exec(ctx, `DELETE FROM applies WHERE intent = $1`, intent)
}

// Applies returns those that have not ended.
func Applies[T any](ctx context.Context, s *Store) ([]T, error) {
	return documents[T](ctx, s, `SELECT body FROM applies ORDER BY intent`)
}

// SaveClosure closes a finding, or replaces its resolution.
func (s *Store) SaveClosure(ctx context.Context, app, fingerprint, owner string, closure any) error {
	return s.save(ctx, `INSERT INTO closures (body, app, fingerprint, owner) VALUES ($1, $2, $3, $4)
		ON CONFLICT (app, fingerprint) DO UPDATE SET body = excluded.body`, closure, app, fingerprint, owner)
}

// Closure returns how a finding was closed.
func Closure[T any](ctx context.Context, s *Store, app, fingerprint string) (T, error) {
	return first(documents[T](ctx, s, `SELECT body FROM closures WHERE app = $1 AND fingerprint = $2`, app, fingerprint))
}

// SaveTicket records where a ticket is filed.
func (s *Store) SaveTicket(ctx context.Context, tracker, key, owner, url string) error {
	return s.exec(ctx, `INSERT INTO tickets (tracker, key, owner, url) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		tracker, key, owner, url)
}

// Ticket returns that.
func (s *Store) Ticket(ctx context.Context, tracker, key string) (string, error) {
	return first(rows(ctx, s, one[string], `SELECT url FROM tickets WHERE tracker = $1 AND key = $2`, tracker, key))
}

package store

import (
	"context"
	"time"
)

// KeepWalks is how many of an app's walks are kept.
const KeepWalks = 100

// SaveApp adds an app, or replaces its settings.
func (s *Store) SaveApp(ctx context.Context, name, owner string, settings any) error {
	return s.save(ctx, `INSERT INTO apps (settings, name, owner) VALUES ($1, $2, $3)
		ON CONFLICT (name) DO UPDATE SET owner = excluded.owner, settings = excluded.settings`, settings, name, owner)
}

// Apps returns the settings of every owner's apps, by their names.
func Apps[T any](ctx context.Context, s *Store) ([]T, error) {
	return documents[T](ctx, s, `SELECT settings FROM apps ORDER BY name`)
}

// App returns the settings of one.
func App[T any](ctx context.Context, s *Store, name string) (T, error) {
	return first(documents[T](ctx, s, `SELECT settings FROM apps WHERE name = $1`, name))
}

// RemoveApp forgets an app. Its walks stay.
func (s *Store) RemoveApp(ctx context.Context, name string) error {
	_, err := first(rows(ctx, s, one[string], `DELETE FROM apps WHERE name = $1 RETURNING name`, name))
	return err
}

// SaveWalk adds a walk, and returns the ids of the app's oldest ones, which it has deleted.
func (s *Store) SaveWalk(ctx context.Context, id, owner, app string, findings []string, result any) ([]string, error) {
	err := s.save(ctx, `INSERT INTO walks (result, id, owner, app, started) VALUES ($1, $2, $3, $4, $5)`,
		result, id, owner, app, stamp(time.Now()))
	for _, finding := range findings {
		if err == nil {
			err = s.exec(ctx, `INSERT INTO findings (id, walk) VALUES ($1, $2)`, finding, id)
		}
	}
	if err != nil {
		return nil, err
	}
	return rows(ctx, s, one[string], `DELETE FROM walks WHERE app = $1 AND id NOT IN (SELECT id FROM walks WHERE app `+
		`= $1 ORDER BY started DESC LIMIT $2) RETURNING id`, app, KeepWalks)
}

// Walk returns one walk.
func Walk[T any](ctx context.Context, s *Store, id string) (T, error) {
	return first(documents[T](ctx, s, `SELECT result FROM walks WHERE id = $1`, id))
}

// NewestWalk returns that of an app.
func NewestWalk[T any](ctx context.Context, s *Store, app string) (T, error) {
	return first(documents[T](ctx, s, `SELECT result FROM walks WHERE app = $1 AND owner = $2 ORDER BY started DESC LIMIT 1`, app, s.owner))
}

// WalksBefore returns the earlier walks of a walk's app, the oldest first.
func WalksBefore[T any](ctx context.Context, s *Store, id string) ([]T, error) {
	return documents[T](ctx, s, `SELECT walks.result FROM walks JOIN walks AS later ON later.app = walks.app
		WHERE later.id = $1 AND walks.started < later.started ORDER BY walks.started`, id)
}

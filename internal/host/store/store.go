// Package store keeps darn's records, in SQL that SQLite and Postgres both run.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/record"
)

// ErrNotFound means that there is no such record.
var ErrNotFound = sql.ErrNoRows

// A Store is a database, as seen from one project. The runs that it adds and the fixes that it recalls are one owner's.
type Store struct {
	db                     *sql.DB
	owner, project, folder string
}

// For returns the same database for an owner, by default Local, and a project.
func (s *Store) For(owner, project string) *Store {
	return &Store{db: s.db, owner: cmp.Or(owner, record.Local), project: project}
}

// In returns the same store, for a project whose folder has an identity. Its runs are marked with that.
func (s *Store) In(folder string) *Store {
	marked := *s
	marked.folder = folder
	return &marked
}

// Owner returns the one whose store it is.
func (s *Store) Owner() string { return s.owner }

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Ping fails unless the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.db.PingContext(ctx) }

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000000Z") }

// storable replaces what Postgres refuses in a text: NUL, and bytes that are not UTF-8.
func storable(args ...any) []any {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
		}
	}
	return args
}

func (s *Store) exec(ctx context.Context, statement string, args ...any) error {
	_, err := s.db.ExecContext(ctx, statement, storable(args...)...)
	return err
}

// transact runs all the statements that do gives it, or none.
func (s *Store) transact(ctx context.Context, do func(exec func(statement string, args ...any))) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	do(func(statement string, args ...any) {
		if err == nil {
			_, err = tx.ExecContext(ctx, statement, storable(args...)...)
		}
	})
	if err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// save runs a statement whose first parameter is a document, in JSON.
func (s *Store) save(ctx context.Context, statement string, document any, args ...any) error {
	text, err := json.Marshal(document)
	if err != nil {
		return err
	}
	return s.exec(ctx, statement, append([]any{string(text)}, args...)...)
}

// rows returns each row that a statement selects.
func rows[T any](ctx context.Context, s *Store, fields func(*T) []any, statement string, args ...any) ([]T, error) {
	rows, err := s.db.QueryContext(ctx, statement, storable(args...)...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []T
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		list = append(list, row)
	}
	return list, rows.Err()
}

func one[T any](value *T) []any { return []any{value} }

// documents reads the JSON that a statement selects.
func documents[T any](ctx context.Context, s *Store, statement string, args ...any) ([]T, error) {
	texts, err := rows(ctx, s, one[[]byte], statement, args...)
	list := make([]T, len(texts))
	for i, text := range texts {
		err = errors.Join(err, json.Unmarshal(text, &list[i]))
	}
	return list, err
}

func first[T any](list []T, err error) (row T, _ error) {
	if err == nil && len(list) == 0 {
		err = ErrNotFound
	}
	if err != nil {
		return row, err
	}
	return list[0], nil
}

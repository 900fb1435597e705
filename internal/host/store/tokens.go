package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/record"
)

// A Token is the record of a bearer token. Only its hash is kept.
type Token struct {
	ID      string    `json:"id"`
	User    string    `json:"user"`
	Created time.Time `json:"created"`
	created string
}

// A secret is random and long, so a quick hash is enough.
func hashOfSecret(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// CreateToken makes a token for a user, and returns its id and its secret.
func (s *Store) CreateToken(ctx context.Context, user string) (name, secret string, err error) {
	name, secret = id.New("tk"), "darn_"+rand.Text()
	return name, secret, s.exec(ctx, `INSERT INTO tokens (id, owner, created, sha256) VALUES ($1, $2, $3, $4)`,
		name, user, stamp(time.Now()), hashOfSecret(secret))
}

// Bearer returns the user of a token.
func (s *Store) Bearer(ctx context.Context, secret string) (string, error) {
	return first(rows(ctx, s, one[string], `SELECT owner FROM tokens WHERE sha256 = $1`, hashOfSecret(secret)))
}

// Tokens lists those of all users, the oldest first.
func (s *Store) Tokens(ctx context.Context) ([]Token, error) {
	tokens, err := rows(ctx, s, func(t *Token) []any { return []any{&t.ID, &t.User, &t.created} },
		`SELECT id, owner, created FROM tokens ORDER BY created`)
	for i := range tokens {
		tokens[i].Created = record.Time(tokens[i].created)
	}
	return append([]Token{}, tokens...), err
}

// RevokeToken deletes one, by its id or its secret, and returns its id.
func (s *Store) RevokeToken(ctx context.Context, token string) (string, error) {
	return first(rows(ctx, s, one[string], `DELETE FROM tokens WHERE id = $1 OR sha256 = $2 RETURNING id`, token, hashOfSecret(token)))
}

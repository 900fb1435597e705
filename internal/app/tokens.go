package app

import (
	"context"
	"errors"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/host/store"
)

var userName = regexp.MustCompile(`^[^\s\pC\x{FFFD}]([^\pC\x{FFFD}]{0,252}[^\s\pC\x{FFFD}])?$`)

// IsUser reports whether a text can name an owner.
func IsUser(name string) bool { return userName.MatchString(name) }

// CreateToken makes a bearer token for a user, and returns its id and its secret.
func (a *API) CreateToken(ctx context.Context, user string) (id, secret string, err error) {
	if !IsUser(user) {
		return "", "", Refuse("usage", "Use 1 to 254 characters, on one line.", "That cannot be a user's name.")
	}
	return a.store.CreateToken(ctx, user)
}

// Tokens lists those of all users, the oldest first.
func (a *API) Tokens(ctx context.Context) ([]store.Token, error) { return a.store.Tokens(ctx) }

// RevokeToken deletes one, by its id or its secret, and returns its id.
func (a *API) RevokeToken(ctx context.Context, token string) (string, error) {
	id, err := a.store.RevokeToken(ctx, token)
	return id, notFound(err, "such token", "darn token list")
}

// Bearer returns the user of a token's secret, or "" if it is no one's.
func (a *API) Bearer(ctx context.Context, secret string) (string, error) {
	user, err := a.store.Bearer(ctx, secret)
	if errors.Is(err, store.ErrNotFound) {
		return "", nil
	}
	return user, err
}

package store

import (
	"context"
	"regexp"
)

// A Kind of record is known by the statement that finds its owner. What belongs to
// an app that has since passed to someone else is no one's.
type Kind string

const ofApp = `CASE WHEN owner = coalesce((SELECT owner FROM apps WHERE name = app), owner) THEN owner ELSE '' END`

// The kinds of record that a caller may name.
const (
	AnApp    Kind = `SELECT owner FROM apps WHERE name = $1`
	ARun     Kind = `SELECT owner FROM runs WHERE id = $1 UNION SELECT owner FROM tasks WHERE run = $1`
	AReview  Kind = `SELECT owner FROM reviews WHERE id = $1`
	ATask    Kind = `SELECT owner FROM tasks WHERE id = $1`
	AWalk    Kind = `SELECT ` + ofApp + ` FROM walks WHERE id = $1`
	AFinding Kind = `SELECT ` + ofApp + ` FROM walks JOIN findings ON walk = walks.id WHERE findings.id = $1`
	AnIntent Kind = `SELECT ` + ofApp + ` FROM intents WHERE id = $1`
)

// OwnerOf returns the owner of a record.
func (s *Store) OwnerOf(ctx context.Context, kind Kind, id string) (string, error) {
	return first(rows(ctx, s, one[string], string(kind), id))
}

var userName = regexp.MustCompile(`^[^\s\pC\x{FFFD}]([^\pC\x{FFFD}]{0,252}[^\s\pC\x{FFFD}])?$`)

// IsUser reports whether a text can name an owner.
func IsUser(name string) bool { return userName.MatchString(name) }

package store

import (
	"context"

	"github.com/darn/darn/internal/base/record"
)

// ofApp selects an owner. What belongs to an app that has since passed to someone else is no one's.
const ofApp = `CASE WHEN owner = coalesce((SELECT owner FROM apps WHERE name = app), owner) THEN owner ELSE '' END`

var selectOwner = map[record.Kind]string{
	// An address that has been walked stands for an app.
	record.AnApp: `SELECT owner FROM apps WHERE name = $1
		UNION ALL SELECT owner FROM walks WHERE app = $1 AND app NOT IN (SELECT name FROM apps) LIMIT 1`,
	record.ARun:     `SELECT owner FROM runs WHERE id = $1 UNION SELECT owner FROM tasks WHERE run = $1`,
	record.AReview:  `SELECT owner FROM reviews WHERE id = $1`,
	record.ATask:    `SELECT owner FROM tasks WHERE id = $1`,
	record.AWalk:    `SELECT ` + ofApp + ` FROM walks WHERE id = $1`,
	record.AFinding: `SELECT ` + ofApp + ` FROM walks JOIN findings ON walk = walks.id WHERE findings.id = $1`,
	record.AnIntent: `SELECT ` + ofApp + ` FROM intents WHERE id = $1`,
}

// OwnerOf returns the owner of a record.
func (s *Store) OwnerOf(ctx context.Context, kind record.Kind, id string) (string, error) {
	return first(rows(ctx, s, one[string], selectOwner[kind], id))
}

package app

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
)

// DatabaseVariable holds the URL of a Postgres database, which then takes the place of the file in darn's own folder.
const DatabaseVariable = "DARN_DATABASE"

// An API is the use cases, over one open store. The command line and the server reach records only through it.
type API struct {
	records
	// Shared is true if the store is a Postgres database, which other machines may reach.
	Shared bool
	// user is "" unless it works for a caller of the server.
	user  string
	guest *Guest
}

// Open opens the store. home is as in Options, and database is by default $DARN_DATABASE. The caller must close the API.
func Open(ctx context.Context, home, database string) (*API, error) {
	home, err := findHome(home)
	if err != nil {
		return nil, err
	}
	database = cmp.Or(database, os.Getenv(DatabaseVariable))
	s, err := store.Open(ctx, home, database)
	if errors.Is(err, store.ErrBadURL) {
		return nil, Refuse("usage", "Write it as postgres://USER:PASSWORD@HOST/DATABASE.",
			"%s or --database is not a Postgres URL.", DatabaseVariable)
	} else if err != nil {
		return nil, err
	}
	return &API{records: records{home, s}, Shared: database != ""}, nil
}

func findHome(named string) (string, error) {
	home, err := workspace.Home(named)
	if err != nil {
		return "", Refuse("usage", "Set DARN_HOME.", "There is no folder for darn's own state: %v.", err)
	}
	return home, nil
}

// Root returns the root of the project around a folder.
func Root(ctx context.Context, dir string) (string, error) {
	place, err := findPlace(ctx, dir, "")
	if err != nil {
		return "", err
	}
	return place.Root, nil
}

// Home returns darn's own folder.
func (a *API) Home() string { return a.home }

// Ping fails unless the store answers.
func (a *API) Ping(ctx context.Context) error { return a.store.Ping(ctx) }

// Close closes the store.
func (a *API) Close() error { return a.store.Close() }

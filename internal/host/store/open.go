package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"

	"github.com/darn/darn/internal/base/record"

	sqlite3 "modernc.org/sqlite/lib"
)

//go:embed migrations/*.sql
var migrations embed.FS

// maxConnections is how many one Store keeps at most.
const maxConnections = 8

// ErrBadURL does not repeat the URL, which may hold a password.
var ErrBadURL = errors.New("the database's address is not a Postgres URL")

// File returns the path of the SQLite database in darn's own folder.
func File(home string) string { return filepath.Join(home, "darn.db") }

var errDamaged = errors.New("it is damaged")

// Damaged reports whether an error means that the SQLite file is corrupt.
func Damaged(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return errors.Is(err, errDamaged) || ok && slices.Contains([]int{sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}, failure.Code()&0xff)
}

// Check reads all of a SQLite database, and fails if it is damaged. Postgres looks after its own.
func (s *Store) Check(ctx context.Context) error {
	if _, ok := s.db.Driver().(*sqlite.Driver); !ok {
		return s.Ping(ctx)
	}
	verdict, err := first(rows(ctx, s, one[string], `PRAGMA integrity_check(1)`))
	if err == nil && verdict != "ok" {
		err = fmt.Errorf("%w: %s", errDamaged, strings.Join(strings.Fields(verdict), " "))
	}
	return err
}

// Open opens the Postgres database at an address, or for "" the file in darn's own folder, and brings it up to date.
func Open(ctx context.Context, home, address string) (*Store, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	open := openPostgres
	if address == "" {
		open, address = openSQLite, File(home)
	}
	db, err := open(ctx, address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	return &Store{db: db, owner: record.Local}, nil
}

func openSQLite(ctx context.Context, path string) (*sql.DB, error) {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	dsn := url.URL{
		Scheme: "file", Path: path,
		RawQuery: "_pragma=busy_timeout(30000)&_pragma=journal_mode(wal)&_pragma=foreign_keys(1)&_txlock=immediate",
	}
	db, err := sql.Open("sqlite", dsn.String())
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, goose.DialectSQLite3, db); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return db, nil
}

func openPostgres(ctx context.Context, address string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, ErrBadURL
	}
	// The lock keeps other machines from migrating at the same time. It ends with its connection.
	holder, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer holder.Close(ctx)
	db := stdlib.OpenDB(*config)
	if _, err = holder.Exec(ctx, `SELECT pg_advisory_lock(hashtext('darn migrations'))`); err == nil {
		err = migrate(ctx, goose.DialectPostgres, db)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the database %s: %w", config.Database, err), db.Close())
	}
	return db, nil
}

func migrate(ctx context.Context, dialect goose.Dialect, db *sql.DB) error {
	files, _ := fs.Sub(migrations, "migrations") // the name is valid
	provider, err := goose.NewProvider(dialect, db, files)
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	switch {
	case err == nil && current > known:
		return fmt.Errorf("a later darn wrote it: its format is %d, and this darn knows up to %d", current, known)
	case err == nil && current < known:
		_, err = provider.Up(ctx)
	}
	return err
}

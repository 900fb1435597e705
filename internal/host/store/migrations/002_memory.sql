-- +goose Up
-- Proven fixes. They outlive their runs, and are shared among an owner's projects.
CREATE TABLE fixes (
    id           TEXT PRIMARY KEY,
    owner        TEXT NOT NULL,
    project      TEXT NOT NULL,
    run          TEXT NOT NULL,
    created      TEXT NOT NULL,
    strategy     TEXT NOT NULL,
    confidence   INTEGER NOT NULL, -- 1 guess, 2 likely, 3 certain
    failure      TEXT NOT NULL,
    code         TEXT NOT NULL,
    diff         TEXT NOT NULL,
    pattern      TEXT NOT NULL, -- JSON, or empty
    pattern_hash TEXT NOT NULL,
    undone       BOOLEAN NOT NULL
);
CREATE INDEX fixes_of_run ON fixes (run);
CREATE INDEX fixes_of_project ON fixes (owner, project, strategy, undone);
CREATE INDEX fixes_of_pattern ON fixes (owner, pattern_hash, undone);

-- The keys under which like fixes are found.
CREATE TABLE fix_keys (
    owner   TEXT NOT NULL,
    hash    BIGINT NOT NULL,
    created TEXT NOT NULL,
    fix     TEXT NOT NULL REFERENCES fixes (id) ON DELETE CASCADE,
    PRIMARY KEY (owner, hash, created, fix)
);
CREATE INDEX fix_keys_of_fix ON fix_keys (fix);

CREATE TABLE flaky_tests (
    owner   TEXT NOT NULL,
    project TEXT NOT NULL,
    test    TEXT NOT NULL,
    seen    TEXT NOT NULL,
    PRIMARY KEY (owner, project, test)
);

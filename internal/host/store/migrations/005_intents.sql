-- +goose Up
CREATE TABLE findings (
    id   TEXT PRIMARY KEY,
    walk TEXT NOT NULL REFERENCES walks (id) ON DELETE CASCADE
);
CREATE INDEX findings_of_walk ON findings (walk);

CREATE TABLE intents (
    id      TEXT PRIMARY KEY,
    owner   TEXT NOT NULL,
    app     TEXT NOT NULL,
    walk    TEXT NOT NULL,
    created TEXT NOT NULL,
    body    TEXT NOT NULL -- JSON
);
CREATE INDEX intents_of_app ON intents (app, created);

-- An apply that is under way, with what it takes to go back.
CREATE TABLE applies (
    intent TEXT PRIMARY KEY REFERENCES intents (id),
    owner  TEXT NOT NULL,
    body   TEXT NOT NULL -- JSON
);

-- A finding stays closed in later walks, so it is known by its fingerprint.
CREATE TABLE closures (
    app         TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    owner       TEXT NOT NULL,
    body        TEXT NOT NULL, -- JSON
    PRIMARY KEY (app, fingerprint)
);

-- A tracker's search may not yet show what has just been filed.
CREATE TABLE tickets (
    tracker TEXT NOT NULL,
    key     TEXT NOT NULL,
    owner   TEXT NOT NULL,
    url     TEXT NOT NULL,
    PRIMARY KEY (tracker, key)
);

-- +goose Up
CREATE TABLE apps (
    name     TEXT PRIMARY KEY,
    owner    TEXT NOT NULL,
    settings TEXT NOT NULL -- JSON
);

CREATE TABLE walks (
    id      TEXT PRIMARY KEY,
    owner   TEXT NOT NULL,
    app     TEXT NOT NULL, -- a name, or the host of a walk by address
    started TEXT NOT NULL,
    result  TEXT NOT NULL -- JSON
);
CREATE INDEX walks_of_app ON walks (app, started);

-- +goose Up
-- What it takes to go on with a run.
CREATE TABLE checkpoints (
    run   TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    owner TEXT NOT NULL,
    state TEXT NOT NULL -- JSON: settings, corrections and the patches proven so far
);

-- +goose Up
DROP INDEX runs_of_project;
CREATE INDEX runs_of_project ON runs (project, started);
CREATE INDEX runs_of_owner ON runs (owner, started, id);
CREATE INDEX walks_of_owner ON walks (owner, started, id);
CREATE INDEX intents_of_owner ON intents (owner, created, id);
CREATE INDEX intents_of_walk ON intents (owner, walk, created, id);

CREATE TABLE tokens (
    id      TEXT PRIMARY KEY,
    owner   TEXT NOT NULL,
    created TEXT NOT NULL,
    sha256  TEXT NOT NULL UNIQUE
);

-- Long work that the server has accepted.
CREATE TABLE tasks (
    id        TEXT PRIMARY KEY,
    owner     TEXT NOT NULL,
    operation TEXT NOT NULL,
    input     TEXT NOT NULL, -- JSON
    run       TEXT NOT NULL, -- the id of the run that it makes, or empty
    status    TEXT NOT NULL, -- queued, running, done, failed or cancelled
    starts    INTEGER NOT NULL,
    result    TEXT NOT NULL, -- JSON: the reply or the error; empty until it ends
    created   TEXT NOT NULL,
    updated   TEXT NOT NULL
);
CREATE INDEX tasks_of_owner ON tasks (owner, created, id);
CREATE INDEX tasks_of_status ON tasks (status, owner);
CREATE INDEX tasks_of_run ON tasks (run);

CREATE TABLE events (
    task    TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    step    TEXT NOT NULL,
    bug     TEXT NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (task, number)
);

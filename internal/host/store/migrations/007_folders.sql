-- +goose Up
-- What the project's folder is known by after it has been renamed, or empty.
ALTER TABLE runs ADD COLUMN folder TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_of_folder ON runs (folder, project);

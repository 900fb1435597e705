-- +goose Up
-- What a task is about, so that a list need not read its input. Each may be empty.
ALTER TABLE tasks ADD COLUMN app TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN command TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN subject TEXT NOT NULL DEFAULT ''; -- the finding that it repairs, or the run that it resumes
CREATE INDEX tasks_of_subject ON tasks (subject, created);

package app

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/redact"
)

// openLog has each event of the run written to its runtime.log.
func (r *run) openLog() (*os.File, error) {
	dir := r.place.RunDir(r.id)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, "runtime.log"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	logger, tell := log.New(file, "", 0), r.Progress
	r.Progress = func(e Event) {
		logger.Println(time.Now().UTC().Format(time.RFC3339Nano), redact.Value(r.redactor, e))
		tell(e)
	}
	return file, nil
}

// record redacts the result, stores it with its work log, and prunes old runs.
func (r *run) record(ctx context.Context, result *Result) error {
	r.redact(result)
	err := errors.Join(
		r.history.store.SaveRun(ctx, r.id, result.Command, result.Status, r.began, result),
		os.WriteFile(filepath.Join(r.place.RunDir(r.id), "work-log.md"), []byte(workLog(redact.Public(r.redactor, result))), 0o600),
	)
	old, pruneErr := r.history.store.Prune(ctx, time.Now())
	for _, id := range old {
		err = errors.Join(err, r.place.Forget(ctx, id))
	}
	return errors.Join(err, pruneErr)
}

// workLog tells a run in Markdown.
func workLog(r *Result) string {
	var out strings.Builder
	add := func(title string, lines ...string) { out.WriteString(section(title, lines...)) }
	fmt.Fprintf(&out, "# Run %s: %s (%s)\n", r.Run, r.Status, r.StopReason)
	add("Command", r.Command)
	for _, fix := range r.Fixes {
		a := fix.Analysis
		add(fmt.Sprintf("Bug %s, attempt %d: %s", fix.Bug, fix.Attempt, fix.Result),
			append([]string{fmt.Sprintf("%s:%d: %s", a.File, a.Line, a.Message), fix.Why}, fix.Tried...)...)
	}
	add("Patch", r.Diff)
	add("Evidence", EvidenceLines(r)...)
	add("Proof", r.Proof...)
	add("What is left", r.Cause, r.Next)
	add("Steps", r.Steps...)
	for _, n := range r.NeedsPerson {
		add("For a person", fmt.Sprintf("%s:%d: %s", n.File, n.Line, n.Message), n.Hunk)
	}
	add("Draft", r.Draft)
	add("Last output", r.FinalOutput)
	return out.String()
}

// section returns a part of a work log, or "" if it would be empty. The user's text is indented, so it stays text.
func section(title string, lines ...string) string {
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	if text == "" {
		return ""
	}
	return fmt.Sprintf("\n## %s\n\n    %s\n", title, strings.ReplaceAll(text, "\n", "\n    "))
}

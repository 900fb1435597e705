package darn

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// openLog has each event of the run written to its runtime.log.
func (r *run) openLog() (*os.File, error) {
	dir := r.place.RunDir(r.id)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(dir, "runtime.log"))
	if err != nil {
		return nil, err
	}
	logger, tell := log.New(file, "", 0), r.Progress
	r.Progress = func(e Event) {
		e.Message = r.redactor.Text(e.Message)
		logger.Println(time.Now().UTC().Format(time.RFC3339Nano), strings.TrimSpace(e.Step+" "+e.Bug)+":", e.Message)
		tell(e)
	}
	return file, nil
}

// record stores the result and its work log, and prunes old runs.
func (r *run) record(ctx context.Context, result *Result) error {
	err := errors.Join(
		r.history.store.SaveRun(ctx, r.id, result.Command, result.Status, r.began, result),
		os.WriteFile(filepath.Join(r.place.RunDir(r.id), "work-log.md"), []byte(r.redactor.Text(workLog(result))), 0o600),
	)
	old, pruneErr := r.history.store.Prune(ctx, time.Now())
	for _, id := range old {
		err = errors.Join(err, r.place.Forget(ctx, id))
	}
	return errors.Join(err, pruneErr)
}

// workLog tells a run in Markdown. The user's text is indented, so it stays text.
func workLog(r *Result) string {
	var out strings.Builder
	section := func(title string, lines ...string) {
		if text := strings.TrimSpace(strings.Join(lines, "\n")); text != "" {
			fmt.Fprintf(&out, "\n## %s\n\n    %s\n", title, strings.ReplaceAll(text, "\n", "\n    "))
		}
	}
	fmt.Fprintf(&out, "# Run %s: %s (%s)\n", r.Run, r.Status, r.StopReason)
	section("Command", r.Command)
	for _, fix := range r.Fixes {
		a := fix.Analysis
		section(fmt.Sprintf("Bug %s, attempt %d: %s", fix.Bug, fix.Attempt, fix.Result),
			append([]string{fmt.Sprintf("%s:%d: %s", a.File, a.Line, a.Message), fix.Why}, fix.Tried...)...)
	}
	section("Patch", r.Diff)
	section("Proof", r.Proof...)
	section("What is left", r.Cause, r.Next)
	section("Steps", r.Steps...)
	for _, n := range r.NeedsPerson {
		section("For a person", fmt.Sprintf("%s:%d: %s", n.File, n.Line, n.Message), n.Hunk)
	}
	section("Draft", r.Draft)
	section("Last output", r.FinalOutput)
	return out.String()
}

package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/repair/correction"
)

// maxHalt is how long a run may take to halt.
const maxHalt = 30 * time.Second

// A Correction is what came of telling darn that a run went wrong. It is the
// document that "darn correct --json" prints.
type Correction struct {
	// Applied is false if nothing was done, since the Questions must be answered first.
	Applied bool `json:"correction_applied"`
	// Type is "FILE_MISMATCH", "APPROACH_CHANGE", "ASSUMPTION_ERROR" or "GENERIC_CORRECTION".
	Type            string   `json:"type"`
	OriginalIntent  string   `json:"original_intent"`
	CorrectedIntent string   `json:"corrected_intent"`
	Actions         []string `json:"actions_taken"`
	// ResumptionPoint is the first bug that must be worked again, or "".
	ResumptionPoint string    `json:"resumption_point"`
	Time            time.Time `json:"correction_timestamp"`
	Questions       []string  `json:"questions"`
	Run             string    `json:"run"`
	// Next is the command that goes on.
	Next string `json:"next,omitempty"`
	// Warning is what failed after the write, such as saving a record.
	Warning string `json:"warning,omitempty"`

	written bool
}

// Correct halts a run, or with "" the latest, takes back its mistaken edits and binds
// its resumption to what the text says. With a bug's id, only that bug's edits are mistaken.
func (h *History) Correct(ctx context.Context, text, run, bug string) (*Correction, error) {
	if len(text) > correction.MaxText {
		return nil, Refuse("usage", "Say it in a sentence or two.", "A correction has at most %d bytes.", correction.MaxText)
	}
	run, saved, err := h.checkpoint(ctx, run)
	if err != nil {
		return nil, err
	}
	if _, known := saved.Failures[bug]; bug != "" && !known {
		return nil, Refuse("not_found", "darn log --json "+run+" lists its bugs.", "The run %s has no bug %s.", run, bug)
	}
	project := source.Open(h.place.Root)
	said := correction.Parse(redact.New(os.Environ(), h.place.Root).Text(text), project.Files())
	if said.Type == correction.File && len(said.Right)+len(said.Wrong)+len(said.Questions)+len(saved.Steps) == 0 {
		said.Questions = []string{"The run has edited no file. Which is the right one?"}
	}
	if len(said.Questions) == 0 && bug == "" {
		said.Questions = h.askWhichBug(ctx, run, said, saved)
	}
	c := &Correction{
		Type: said.Type, Actions: []string{}, Questions: append([]string{}, said.Questions...), Run: run,
		Time: time.Now().UTC().Truncate(time.Second),
	}
	if len(c.Questions) > 0 {
		return c, nil
	}
	if h.place.IsLive(run) {
		brief, cancel := context.WithTimeout(ctx, maxHalt)
		defer cancel()
		if err := h.place.Halt(brief, run); err != nil {
			return nil, fmt.Errorf("halting the run %s: %w", run, err)
		}
		c.Actions = append(c.Actions, "Halted the run "+run)
	}
	ctx = context.WithoutCancel(ctx)
	if err = h.locked(ctx, func() error { return h.correct(ctx, c, said, bug) }); c.written {
		c.Applied, c.Warning, err = true, Warning(err), nil
	}
	return c, err
}

// askWhichBug returns a question if a correction names the files that a run has patched, while a bug is left. It may then be about either.
func (h *History) askWhichBug(ctx context.Context, run string, said correction.Correction, saved checkpoint) []string {
	patches := saved.patchedFiles("")
	if len(said.Right) == 0 || len(patches) == 0 || slices.ContainsFunc(patches, said.Blames) || len(saved.unpatched()) == 0 {
		return nil
	}
	if result, err := h.Result(ctx, run); err != nil || result.Success {
		return nil
	}
	return []string{fmt.Sprintf("Is the patch so far wrong (the bug %s), or is this about what is left (%s)? Name the bug.",
		saved.Steps[0].Bug, saved.unpatched()[0])}
}

// patchedFiles returns the files of each patch for a bug, or with "" for any.
func (c checkpoint) patchedFiles(bug string) (patches [][]string) {
	for _, s := range c.Steps {
		if bug == "" || s.Bug == bug {
			patches = append(patches, s.Patch.Files())
		}
	}
	return patches
}

// unpatched returns the ids of the bugs that have no patch of their own.
func (c checkpoint) unpatched() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Failures)), func(bug string) bool { return len(c.patchedFiles(bug)) > 0 })
}

func (h *History) correct(ctx context.Context, c *Correction, said correction.Correction, bug string) error {
	_, saved, err := h.checkpoint(ctx, c.Run)
	if err != nil {
		return err
	}
	var files []string
	mistaken := said.Mistaken(saved.patchedFiles(bug))
	saved.Steps = slices.DeleteFunc(saved.Steps, func(s step) bool {
		if bug != "" && s.Bug != bug || !mistaken(s.Patch.Files()) {
			return false
		}
		files, c.ResumptionPoint = append(files, s.Patch.Files()...), cmp.Or(c.ResumptionPoint, s.Bug)
		said.Failures, said.Refused = append(said.Failures, s.Failure), append(said.Refused, s.Mark)
		return true
	})
	slices.Sort(files)
	files = slices.Compact(files)
	// Without a mistaken patch, it is about the bugs that have none.
	for _, id := range slices.Sorted(maps.Keys(saved.Failures)) {
		if len(files) == 0 && (id == bug || bug == "" && len(saved.patchedFiles(id)) == 0) {
			said.Failures, c.ResumptionPoint = append(said.Failures, saved.Failures[id]), cmp.Or(c.ResumptionPoint, id)
		}
	}
	if said.Type == correction.File && len(said.Wrong) == 0 {
		said.Inferred, said.Wrong = true, slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			return slices.Contains(said.Right, file)
		})
	}
	if c.Next = "darn resume " + c.Run; saved.Walk {
		c.Next = "darn walk NAME --fix --resume " + c.Run
	}
	c.OriginalIntent, c.CorrectedIntent = said.Intents(files)
	if err := h.retract(ctx, c, files); err != nil {
		return err
	}
	if len(files) == 0 && len(saved.Steps) > 0 {
		c.Actions = append(c.Actions, "Kept the patch so far, which this is not about")
	}
	said.Run, said.Actions = c.Run, slices.Clone(c.Actions)
	saved.Corrections, c.Applied = append(saved.Corrections, said), true
	c.Actions = append(c.Actions, "Logged the correction in work-log.md")
	return errors.Join(h.store.SaveCheckpoint(ctx, c.Run, saved), h.logCorrection(c, said.Text))
}

// retract takes a run's edits of some files back, as far as they are not committed, and closes its review.
func (h *History) retract(ctx context.Context, c *Correction, files []string) error {
	stored, err := h.store.Run(ctx, c.Run)
	if err != nil || len(files) == 0 {
		return err
	}
	var written, back, kept []patch.Change
	if stored.Applied() {
		if written, err = h.store.LastWrite(ctx, c.Run); err != nil {
			return err
		}
	}
	for _, change := range written {
		if !slices.Contains(files, change.File) {
			kept = append(kept, change)
		} else if commit := h.place.Committed(ctx, change, record.Time(stored.Started)); commit != "" {
			revert := "git revert " + commit[:12]
			kept, c.Actions = append(kept, change),
				append(c.Actions, fmt.Sprintf("Left %s, whose edit is committed: %s", change.File, revert))
			if !strings.Contains(c.Next, revert) {
				c.Next = revert + " && " + c.Next
			}
		} else if back = append(back, change); change.Old == nil {
			c.Actions = append(c.Actions, "Removed "+change.File)
		} else {
			c.Actions = append(c.Actions, "Reverted "+change.File)
		}
	}
	if len(back) > 0 {
		if _, err := h.reverse(ctx, c.Run, back, kept); err != nil {
			return err
		}
		c.written = true
	}
	review, err := h.store.Review(ctx, c.Run)
	if err == nil && review.Status == "pending" {
		review.Status, c.Actions = "rejected", append(c.Actions, "Rejected the review "+review.ID)
		err = h.store.SaveReview(ctx, review)
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return h.store.MarkUndone(ctx, c.Run, true)
}

func (h *History) logCorrection(c *Correction, text string) error {
	file, err := os.OpenFile(filepath.Join(h.place.RunDir(c.Run), "work-log.md"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	lines := slices.Concat([]string{text, "Was: " + c.OriginalIntent, "Now: " + c.CorrectedIntent}, c.Actions, []string{"Next: " + c.Next})
	_, err = file.WriteString(section(fmt.Sprintf("Correction at %s: %s", c.Time.Format(time.RFC3339), c.Type), lines...))
	return errors.Join(err, file.Close())
}

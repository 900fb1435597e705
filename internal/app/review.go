package app

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
)

// A Review is what a run left for a person to decide.
type Review struct {
	ID  string `json:"id"`
	Run string `json:"run"`
	// Status is "pending", "approved", "rejected", or "undone" once an approved patch has been taken back.
	Status string `json:"status"`
	// SHA256 is the hash of the file Bundle, which holds the patch and the evidence.
	SHA256  string    `json:"sha256"`
	Bundle  string    `json:"bundle"`
	Command string    `json:"command"`
	Created time.Time `json:"created"`
	// App, Project, Summary and Purpose are those of the run. Only the server tells them, and NoPatch.
	App     string `json:"app_name,omitempty"`
	Project string `json:"project,omitempty"`
	Summary string `json:"summary,omitempty"`
	NoPatch bool   `json:"no_patch,omitempty" jsonschema:"there is nothing to write"`
	Purpose
	// Evidence is the run's result, with its diff. A list leaves it out.
	Evidence *Result `json:"evidence,omitempty"`
}

// A bundle is the file of a review.
type bundle struct {
	Version  int            `json:"version"`
	Evidence *Result        `json:"evidence"`
	Changes  []patch.Change `json:"changes"`
}

func (h *History) bundlePath(run string) string {
	return filepath.Join(h.place.RunDir(run), "review.json")
}

func hash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func (h *History) leaveReview(ctx context.Context, result *Result, changes []patch.Change) error {
	result.Review = new(id.New("rv"))
	text, err := json.MarshalIndent(bundle{Version: 1, Evidence: result, Changes: changes}, "", "  ")
	if err = errors.Join(err, os.WriteFile(h.bundlePath(result.Run), text, 0o600)); err == nil {
		err = h.store.SaveReview(ctx, store.Review{ID: *result.Review, Run: result.Run, Status: "pending", SHA256: hash(text)})
	}
	if err != nil {
		result.Review = nil
	}
	return err
}

// closeSettled closes the reviews that only ask a person to look at a command, which now passes in its folder.
// One that cannot be read stays open.
func (h *History) closeSettled(ctx context.Context, command string) {
	reviews, _ := h.store.Reviews(ctx)
	for _, review := range reviews {
		if review.Status != "pending" || review.Command != command {
			continue
		}
		_, b, unread := h.openBundle(ctx, review.ID)
		_, saved, unsaved := h.checkpoint(ctx, review.Run)
		if unread == nil && unsaved == nil && len(b.Changes) == 0 && !saved.Walk && saved.Options.Upgrade == nil &&
			saved.Dir == h.place.Dir {
			review.Status = "rejected"
			_ = h.store.SaveReview(ctx, review) // it then stays open
		}
	}
}

func describeReview(r store.Review) Review {
	return Review{ID: r.ID, Run: r.Run, Status: r.Status, SHA256: r.SHA256, Command: r.Command, Created: record.Time(r.Created)}
}

// Reviews lists the project's reviews, the newest first.
func (h *History) Reviews(ctx context.Context) ([]Review, error) {
	stored, err := h.store.Reviews(ctx)
	reviews := []Review{}
	for i, r := range stored {
		reviews = append(reviews, describeReview(r))
		reviews[i].Bundle = h.bundlePath(r.Run)
	}
	return reviews, err
}

// Review returns a review with its evidence, by its own id or its run's.
func (h *History) Review(ctx context.Context, id string) (*Review, error) {
	stored, b, err := h.openBundle(ctx, id)
	if err != nil {
		return nil, err
	}
	review := describeReview(stored)
	review.Bundle, review.Evidence = h.bundlePath(stored.Run), b.Evidence
	return &review, nil
}

// openBundle reads a review's bundle, if its hash is the one on record.
func (h *History) openBundle(ctx context.Context, id string) (r store.Review, b bundle, err error) {
	if r, err = h.store.Review(ctx, id); err != nil {
		return r, b, notFound(err, "review "+id, "darn review list")
	}
	text, err := os.ReadFile(h.bundlePath(r.Run))
	if err != nil || hash(text) != r.SHA256 {
		return r, b, Refuse("bundle_changed", "Run darn fix again.",
			"The bundle %s is gone, or is not the one that darn left.", h.bundlePath(r.Run))
	}
	return r, b, json.Unmarshal(text, &b)
}

// Approve writes a review's patch, if the bundle and the files are as darn left them. It may have been rejected or undone before.
func (h *History) Approve(ctx context.Context, id string) (w *Write, err error) {
	err = h.locked(ctx, func() error {
		review, b, err := h.openBundle(ctx, id)
		if err != nil {
			return err
		}
		run, err := h.store.Run(ctx, review.Run)
		if w = describeWrite(review.Run, nil); err == nil && !run.Applied() && len(b.Changes) > 0 {
			w = describeWrite(review.Run, b.Changes)
			_, err = h.apply(ctx, review.Run, b.Changes)
		}
		if changed, ok := errors.AsType[*workspace.Changed](err); ok {
			return Refuse("conflict", "Nothing was written. Run darn fix again.",
				"%s has been edited since the patch was made.", changed.File)
		}
		if review.Status = "approved"; err != nil {
			return err
		}
		w, err = w.then(h.decide(ctx, review))
		return err
	})
	return w, err
}

// Reject takes back what a review or a run has written, whole or not at all,
// and closes the review. A second call changes nothing.
func (h *History) Reject(ctx context.Context, id string) (w *Write, err error) {
	err = h.locked(ctx, func() error {
		review, err := h.store.Review(ctx, id)
		if errors.Is(err, store.ErrNotFound) {
			w, err = h.takeBack(ctx, id)
			return err
		}
		if err == nil {
			w, err = h.takeBack(ctx, review.Run)
		}
		if review.Status = "rejected"; err != nil {
			return err
		}
		w, err = w.then(h.decide(ctx, review))
		return err
	})
	return w, err
}

// decide stores a review's new status, and tells memory of it.
func (rs records) decide(ctx context.Context, review store.Review) error {
	return errors.Join(rs.store.SaveReview(ctx, review), rs.store.MarkUndone(ctx, review.Run, review.Status == "rejected"))
}

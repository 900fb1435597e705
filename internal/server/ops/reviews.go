package ops

import (
	"context"
	"errors"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/host/store"
)

type reviewsArgs struct {
	Status reviewStatus `json:"status,omitempty" jsonschema:"by default any"`
	listArgs
}

type reviewList struct {
	Reviews []app.Review `json:"reviews"`
	more
}

func describeReview(r store.Review) app.Review {
	return app.Review{ID: r.ID, Run: r.Run, Status: r.Status, SHA256: r.SHA256, Command: r.Command, Created: store.Time(r.Created)}
}

func (c *call) listReviews(ctx context.Context, in reviewsArgs) (list reviewList, err error) {
	root, err := c.project(ctx, in.App)
	if err != nil {
		return list, err
	}
	records, next, err := c.records.ReviewPage(ctx, in.page(), root, string(in.Status))
	list = reviewList{[]app.Review{}, more{next}}
	for _, r := range records {
		list.Reviews = append(list.Reviews, describeReview(r))
	}
	return list, err
}

type reviewArgs struct {
	Review recordID `json:"review_id"`
}

func (c *call) getReview(ctx context.Context, in reviewArgs) (review app.Review, err error) {
	record, err := c.records.Review(ctx, string(in.Review))
	if review = describeReview(record); err == nil {
		review.Evidence, err = c.getRun(ctx, runArgs{recordID(record.Run)})
	}
	return review, err
}

func (c *call) approve(ctx context.Context, in reviewArgs) (*app.Write, error) {
	return c.decide(ctx, in, "approved", (*app.History).Approve)
}

func (c *call) reject(ctx context.Context, in reviewArgs) (*app.Write, error) {
	return c.decide(ctx, in, "rejected", (*app.History).Reject)
}

func (c *call) decide(ctx context.Context, in reviewArgs, status string, do func(*app.History, context.Context, string) (*app.Write, error)) (*app.Write, error) {
	record, err := c.records.Review(ctx, string(in.Review))
	if err != nil {
		return nil, err
	}
	if !c.isJob(ctx, record.Run) {
		return inHistory(ctx, c, recordID(record.Run), "", false, func(h *app.History, _ string) (*app.Write, error) {
			return do(h, context.WithoutCancel(ctx), record.ID)
		})
	}
	// A job has no files to write. The decision is kept, and teaches memory.
	if record.Status == "rejected" && status != record.Status {
		return nil, Refuse("conflict", "Submit another job.", "The review %s has been rejected.", record.ID)
	}
	record.Status = status
	return &app.Write{Run: record.Run, Files: []string{}}, errors.Join(c.records.SaveReview(ctx, record), c.records.MarkUndone(ctx, record.Run, status == "rejected"))
}

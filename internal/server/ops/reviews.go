package ops

import (
	"context"

	"github.com/darn/darn/internal/app"
)

type reviewsArgs struct {
	Status reviewStatus `json:"status,omitempty" jsonschema:"by default any"`
	listArgs
}

type reviewList struct {
	Reviews []app.Review `json:"reviews"`
	more
}

func (c *call) listReviews(ctx context.Context, in reviewsArgs) (list reviewList, err error) {
	list.Reviews, list.Cursor, err = c.api.Reviews(ctx, in.page(), c.filter(in.listArgs, string(in.Status)))
	return list, err
}

type reviewArgs struct {
	Review recordID `json:"review_id"`
}

func (c *call) getReview(ctx context.Context, in reviewArgs) (app.Review, error) {
	return c.api.Review(ctx, string(in.Review))
}

func (c *call) approve(ctx context.Context, in reviewArgs) (*app.Write, error) {
	return c.api.Decide(ctx, string(in.Review), true)
}

func (c *call) reject(ctx context.Context, in reviewArgs) (*app.Write, error) {
	return c.api.Decide(ctx, string(in.Review), false)
}

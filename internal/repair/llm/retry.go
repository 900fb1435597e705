package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/darn/darn/internal/base/retry"
)

// A Link is the HTTP transport to a provider, with its timeout and retries. Both SDKs'
// own retries are off, since neither retries a stream that fails after 200.
type Link struct {
	Retries int
	Timeout time.Duration // for each request

	// The last response's, if there was one.
	status int
	header http.Header
}

// RoundTrip implements http.RoundTripper.
func (l *Link) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		l.status, l.header = response.StatusCode, response.Header
	}
	return response, err
}

// send makes a request until it succeeds, fails for good, or has had its retries.
func (l *Link) send(ctx context.Context, request func(context.Context) (Reply, error)) (reply Reply, err error) {
	err = retry.Do(ctx, func(before int) (wait time.Duration, err error) {
		l.status, l.header = 0, nil
		within, cancel := context.WithTimeout(ctx, l.Timeout)
		defer cancel()
		switch reply, err = request(within); {
		case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
			return retry.Stop, fmt.Errorf("the request timed out with the run's budget: %w", ctx.Err())
		case err == nil || ctx.Err() != nil:
			return retry.Stop, cmp.Or(ctx.Err(), err)
		case within.Err() != nil:
			err = fmt.Errorf("the request timed out after %s", l.Timeout)
		case errors.Is(err, ErrNoTools) || !l.transient():
			return retry.Stop, err
		}
		backoff := time.Duration(float64(time.Second<<min(before, 5)) * (0.4 + 0.1*rand.Float64()))
		if before >= l.Retries {
			return retry.Stop, err
		}
		return retry.After(l.header, backoff), err
	})
	return reply, err
}

// transient reports whether a failure may go away by itself. After 200, it was the stream that failed.
func (l *Link) transient() bool {
	return l.status < http.StatusBadRequest || l.status >= http.StatusInternalServerError ||
		l.status == http.StatusRequestTimeout || l.status == http.StatusConflict || l.status == http.StatusTooManyRequests
}

package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// maxRetryAfter is the longest retry-after that is waited for.
const maxRetryAfter = 2 * time.Minute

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
func (l *Link) send(ctx context.Context, request func(context.Context) (Reply, error)) (Reply, error) {
	for try := 0; ; try++ {
		l.status, l.header = 0, nil
		within, cancel := context.WithTimeout(ctx, l.Timeout)
		reply, err := request(within)
		timedOut := errors.Is(within.Err(), context.DeadlineExceeded)
		cancel()
		switch {
		case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
			return reply, fmt.Errorf("the request timed out with the run's budget: %w", ctx.Err())
		case err == nil || ctx.Err() != nil:
			return reply, cmp.Or(ctx.Err(), err)
		case timedOut:
			err = fmt.Errorf("the request timed out after %s", l.Timeout)
		case errors.Is(err, ErrNoTools) || !l.transient():
			return reply, err
		}
		wait := time.Duration(float64(time.Second<<min(try, 5)) * (0.4 + 0.1*rand.Float64()))
		if seconds, err := strconv.ParseFloat(l.header.Get("Retry-After"), 64); err == nil {
			wait = time.Duration(seconds * float64(time.Second))
		}
		if try >= l.Retries || wait > maxRetryAfter {
			return reply, err
		}
		select {
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// transient reports whether a failure may go away by itself. After 200, it was the stream that failed.
func (l *Link) transient() bool {
	return l.status < http.StatusBadRequest || l.status >= http.StatusInternalServerError ||
		l.status == http.StatusRequestTimeout || l.status == http.StatusConflict || l.status == http.StatusTooManyRequests
}

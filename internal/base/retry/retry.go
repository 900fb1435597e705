// Package retry has the one loop that repeats what has failed.
package retry

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// Stop is the wait after a failure that another try would not cure.
const Stop time.Duration = -1

// Do calls try, which is told how many tries came before it, until it succeeds or returns Stop. After any other
// failure it waits for as long as try says. It returns the last error, or the context's if that ends during a wait.
func Do(ctx context.Context, try func(before int) (wait time.Duration, err error)) error {
	for before := 0; ; before++ {
		wait, err := try(before)
		if err == nil || wait == Stop {
			return err
		}
		if err := Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// longestWait is the longest that a server may ask a client to wait.
const longestWait = 2 * time.Minute

// After returns the wait that a response asks for, Stop if that is too long, or else a wait of the caller's.
func After(h http.Header, wait time.Duration) time.Duration {
	reset, err := strconv.ParseInt(h.Get("X-Ratelimit-Reset"), 10, 64)
	if err == nil && h.Get("X-Ratelimit-Remaining") == "0" {
		wait = time.Until(time.Unix(reset, 0))
	}
	if seconds, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil {
		wait = time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if wait > longestWait {
		return Stop
	}
	return max(wait, 0)
}

// Sleep waits, unless the context ends.
func Sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
	return ctx.Err()
}

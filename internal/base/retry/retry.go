// Package retry has the one loop that repeats what has failed.
package retry

import (
	"context"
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

// Sleep waits, unless the context ends.
func Sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
	return ctx.Err()
}

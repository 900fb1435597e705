package retry

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"
	"time"
)

func TestDoEndsWithSuccessStopOrTheContext(t *testing.T) {
	for _, want := range []error{nil, io.EOF, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		tries := 0
		err := Do(ctx, func(before int) (time.Duration, error) {
			if tries++; before < 2 {
				return 0, io.ErrClosedPipe
			}
			if errors.Is(want, context.Canceled) {
				cancel()
				return time.Hour, io.ErrClosedPipe
			}
			return Stop, want
		})
		if cancel(); !errors.Is(err, want) || tries != 3 {
			t.Errorf("got %v after %d tries, want %v", err, tries, want)
		}
	}
}

func TestAServerSaysHowLongToWait(t *testing.T) {
	for value, want := range map[string]time.Duration{"": time.Second, "0.5": time.Second / 2, "-3": 0, "1e30": Stop} {
		if got := After(http.Header{"Retry-After": {value}}, time.Second); got != want {
			t.Errorf("%q: got %v", value, got)
		}
	}
}

package retry

import (
	"context"
	"errors"
	"io"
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

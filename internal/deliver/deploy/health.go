// Package deploy puts files into a virtual machine, and waits for an app to be healthy.
package deploy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/retry"
)

// Await calls check until it succeeds, and returns its last error if the time runs out first.
func Await(ctx context.Context, limit time.Duration, check func(context.Context) error) error {
	within, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var last error
	err := retry.Do(within, func(before int) (time.Duration, error) {
		err := check(within)
		if errors.Is(err, ErrFailed) {
			return retry.Stop, err
		} else if within.Err() == nil || last == nil {
			last = err
		}
		return min(50*time.Millisecond<<min(before, 7), 5*time.Second), err
	})
	if err == nil || errors.Is(err, ErrFailed) {
		return err
	}
	return errors.Join(last, ctx.Err())
}

// ErrFailed marks a failure that waiting does not cure.
var ErrFailed = errors.New("it has failed")

// Answers returns nil if an address answers 200, with a text in its body if one is given.
func Answers(ctx context.Context, address, text string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20)) // what is cut off lacks the text
	switch {
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the health check answers %d", response.StatusCode)
	case !strings.Contains(string(body), text):
		return fmt.Errorf("the app does not show %s", text)
	}
	return nil
}

// Package service calls the JSON APIs of outside services, within their rate limits.
package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/retry"
)

const (
	maxTries = 4
	maxReply = 16 << 20
)

// A Client calls one service. Its errors name the service, and never the address, which may be a secret.
type Client struct {
	Name, Base string
	Header     http.Header
	// Pause is the least time between two writes, and the first wait after a failure.
	Pause time.Duration

	wrote time.Time
}

// A Refusal is an answer of 300 or more.
type Refusal struct {
	Service string
	Status  int
	Body    string
}

func (r *Refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s answers %d %.300s", r.Service, r.Status, strings.Join(strings.Fields(r.Body), " ")))
}

// Call sends a request, and reads the JSON of its reply into result unless that is nil. It is repeated
// after a rate limit. After any other failure only a GET is, since a write may have been made.
func (c *Client) Call(ctx context.Context, method, path string, body, result any) (header http.Header, err error) {
	if method != http.MethodGet {
		defer func() { c.wrote = time.Now() }()
		if err := retry.Sleep(ctx, time.Until(c.wrote.Add(c.Pause))); err != nil {
			return nil, err
		}
	}
	var reply []byte
	err = retry.Do(ctx, func(before int) (wait time.Duration, err error) {
		header, reply, err = c.once(ctx, method, path, body)
		switch refusal, _ := errors.AsType[*Refusal](err); {
		case before+1 == maxTries:
		case refusal != nil && rateLimited(refusal, header):
			return retry.After(header, 2*c.Pause<<before), err
		case method == http.MethodGet && (refusal == nil || refusal.Status >= 500):
			return 2 * c.Pause << before, err
		}
		return retry.Stop, err
	})
	if err == nil && result != nil && json.Unmarshal(reply, result) != nil {
		return nil, fmt.Errorf("%s does not answer with the JSON that it should", c.Name)
	}
	return header, err
}

func (c *Client) once(ctx context.Context, method, path string, body any) (http.Header, []byte, error) {
	var text []byte
	if body != nil {
		text, _ = json.Marshal(body) // it is plain data
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.Base+path, bytes.NewReader(text))
	if err != nil {
		return nil, nil, fmt.Errorf("the address of %s cannot be used", c.Name)
	}
	maps.Copy(request.Header, c.Header)
	request.Header.Set("Content-Type", "application/json")
	// A redirect would turn a write into a GET, or carry a key elsewhere.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, nil, fmt.Errorf("%s cannot be reached: %w", c.Name, failure.Err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if response.StatusCode >= 300 {
		err = &Refusal{c.Name, response.StatusCode, string(reply)}
	}
	return response.Header, reply, err
}

// rateLimited knows a rate limit as each service words it: GitHub's may be a 403, and Linear's is a 400.
func rateLimited(r *Refusal, h http.Header) bool {
	return r.Status == http.StatusTooManyRequests || r.Status == http.StatusBadRequest && strings.Contains(r.Body, "RATELIMITED") ||
		r.Status == http.StatusForbidden && (h.Get("Retry-After") != "" || h.Get("X-Ratelimit-Remaining") == "0" ||
			strings.Contains(r.Body, "rate limit"))
}

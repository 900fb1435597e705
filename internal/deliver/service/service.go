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
	"strconv"
	"strings"
	"time"
)

const (
	maxTries = 4
	maxReply = 16 << 20
	// maxWait is the longest that a rate limit is waited out.
	maxWait = 2 * time.Minute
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
func (c *Client) Call(ctx context.Context, method, path string, body, result any) (http.Header, error) {
	var wait time.Duration
	if method != http.MethodGet {
		wait = time.Until(c.wrote.Add(c.Pause))
		defer func() { c.wrote = time.Now() }()
	}
	for try := 1; ; try++ {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
		header, reply, err := c.once(ctx, method, path, body)
		if err == nil && result != nil && json.Unmarshal(reply, result) != nil {
			return nil, fmt.Errorf("%s does not answer with the JSON that it should", c.Name)
		}
		refusal, _ := errors.AsType[*Refusal](err)
		wait = c.Pause << try
		if refusal != nil && rateLimited(refusal, header) {
			wait = retryAfter(header, wait)
		} else if err == nil || method != http.MethodGet || refusal != nil && refusal.Status < 500 {
			return header, err
		}
		if try == maxTries || wait > maxWait {
			return header, err
		}
	}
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

func retryAfter(h http.Header, otherwise time.Duration) time.Duration {
	if seconds, err := strconv.Atoi(h.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if reset, err := strconv.ParseInt(h.Get("X-Ratelimit-Reset"), 10, 64); err == nil && h.Get("X-Ratelimit-Remaining") == "0" {
		return time.Until(time.Unix(reset, 0))
	}
	return otherwise
}

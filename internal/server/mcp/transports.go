package mcp

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/darn/darn/internal/server/ops"
)

// Limits on one user over HTTP.
const (
	maxMessage  = 16 << 20
	maxSessions = 100
	maxIdle     = 30 * time.Minute
)

// Stdio serves a caller on standard input and output, until the input ends or ctx does. budget is that of a call which names none.
func Stdio(ctx context.Context, service *ops.Service, caller ops.Caller, budget time.Duration, version string) error {
	s := &server{service: service, caller: caller, budget: budget}
	if err := s.tools(version).Run(ctx, &sdk.StdioTransport{}); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// Endpoints returns a function that gives each user a handler of their own, so that no session and no waiting call can
// be reached by another.
func Endpoints(service *ops.Service, version string) func(user string) http.Handler {
	var byUser sync.Map
	return func(user string) http.Handler {
		own, _ := byUser.LoadOrStore(user, sync.OnceValue(func() http.Handler { return endpoint(service, user, version) }))
		return own.(func() http.Handler)()
	}
}

// endpoint serves both revisions. The SDK needs sessions to put questions to an older client, and none for a newer one.
func endpoint(service *ops.Service, user, version string) http.Handler {
	tools := (&server{service: service, caller: ops.Caller{User: user}, budget: UsualBudget}).tools(version)
	handler := func(stateless bool) http.Handler {
		// The server around it has checked the host, against the names that it was given.
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return tools }, &sdk.StreamableHTTPOptions{
			Stateless: stateless, SessionTimeout: maxIdle, MaxRequestBodyBytes: maxMessage,
			PropagateRequestCancellation: true, DisableLocalhostProtection: true,
		})
	}
	newer, older := handler(true), handler(false)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A stream would otherwise keep the server from stopping.
		ctx, cancel := service.UntilStop(r.Context())
		defer cancel()
		switch r = r.WithContext(ctx); {
		case r.Header.Get("Mcp-Protocol-Version") >= sessionless:
			newer.ServeHTTP(w, r)
		case r.Header.Get("Mcp-Session-Id") == "" && len(slices.Collect(tools.Sessions())) >= maxSessions:
			http.Error(w, "You have too many sessions. End one first.", http.StatusTooManyRequests)
		default:
			older.ServeHTTP(w, r)
		}
	})
}

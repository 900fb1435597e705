package rest

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"github.com/darn/darn/internal/app"
)

// ownOrigin refuses what another site's page sends, whether by its own name or by one that it has pointed at this machine.
func (s *server) ownOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		host := hostname(r.Host)
		local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
		named := func(name string) bool {
			return slices.ContainsFunc(s.Hosts, func(own string) bool { return hostname(own) == name })
		}
		origin, err := url.Parse(cmp.Or(r.Header.Get("Origin"), "//"+r.Host))
		switch {
		case host != "localhost" && !net.ParseIP(host).IsLoopback() && !named(host) && (local == nil || host != hostname(local.String())):
			s.fail(w, app.Refuse("forbidden", "Start darn serve with --host for each of its names.",
				"The server is not known as %.100q.", host))
		// A proxy may have put its own way to the server in Host.
		case err != nil || !strings.EqualFold(origin.Host, r.Host) &&
			!slices.ContainsFunc(s.Hosts, func(own string) bool { return strings.EqualFold(own, origin.Host) }):
			s.fail(w, app.Refuse("forbidden", "Call it from its own page, or from a program.", "Requests from another origin are refused."))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func hostname(hostPort string) string { return strings.ToLower((&url.URL{Host: hostPort}).Hostname()) }

// authenticated lets through a caller who has an identity, and is within the rate.
func (s *server) authenticated(next handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, err := s.identify(r)
		// Those without an identity share one allowance.
		if !s.limits.allow(user, s.Rate) {
			err = app.Refuse("busy", "Wait a second.", "A user may make %d requests a second.", s.Rate)
		}
		if err != nil {
			s.fail(w, err)
			return
		}
		noteUser(r, user)
		next(w, r, user)
	})
}

func (s *server) identify(r *http.Request) (string, error) {
	if user := cmp.Or(r.Header.Get("X-User-Id"), r.Header.Get("X-User-Email")); s.TrustUserHeaders && app.IsUser(user) {
		return user, nil
	}
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		if user, err := s.API.Bearer(r.Context(), strings.TrimSpace(secret)); user != "" || err != nil {
			return user, err
		}
	}
	return "", app.Refuse("unauthorized", `Send "Authorization: Bearer TOKEN", with one from darn token create USER.`,
		"The request has no valid token.")
}

// maxUsers is how many users' allowances are remembered.
const maxUsers = 10_000

type limits struct {
	mu    sync.Mutex
	users map[string]*rate.Limiter
}

func (l *limits) allow(user string, perSecond int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users == nil || len(l.users) > maxUsers {
		l.users = map[string]*rate.Limiter{}
	}
	if l.users[user] == nil {
		l.users[user] = rate.NewLimiter(rate.Limit(perSecond), 10*perSecond)
	}
	return l.users[user].Allow()
}

package app

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/walk"
	"github.com/darn/darn/internal/deliver/canary"
	"github.com/darn/darn/internal/deliver/deploy"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/store"
)

// A supervisor keeps an app running behind a proxy. Other darns reach it by a socket in their own folder.
type supervisor struct {
	api   *API
	app   App
	log   io.Writer
	proxy canary.Proxy

	mu      sync.Mutex // held while a version is started or tried
	present *check.Server
}

// A trialRequest asks a supervisor to try changes as a canary. Walk is the one whose findings do not count against them.
type trialRequest struct {
	Changes []patch.Change
	Walk    string
}

var errUnsupervised = errors.New("darn app run is not at work on the app")

// Run keeps an app running in its own folder, outside any view, and serves it on a listener until ctx ends.
// What the app prints goes to log. A fix that is applied meanwhile is first tried as a canary.
func (a *API) Run(ctx context.Context, name string, public net.Listener, log io.Writer) error {
	app, err := a.registered(ctx, name)
	if err != nil || app.Start == "" {
		return cmp.Or(err, error(Refuse("usage", "Add it again with --start.", "The app %s has no start command.", name)))
	}
	lock, err := a.lock(name + ".run")
	if err != nil {
		return err
	}
	defer lock.Close()
	if free, _ := lock.TryLock(); !free {
		return Refuse("conflict", "Stop the other darn app run first.", "The app %s is running already.", name)
	}
	// The app outlives ctx, until its last requests are answered.
	life := context.WithoutCancel(ctx)
	s := &supervisor{api: a, app: app, log: log}
	if err := s.restart(life); err != nil {
		return Refuse("not_started", "Try its start command by hand, with PORT set.", "The app does not start: %v.", err)
	}
	defer s.proxy.Switch(nil)
	_ = os.Remove(a.socket(name)) // one that a killed supervisor has left
	private, err := net.Listen("unix", a.socket(name))
	if err != nil {
		return err
	}
	for listener, handler := range map[net.Listener]http.Handler{public: &s.proxy, private: s} {
		server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
		go func() { _ = server.Serve(listener) }() // it ends with the shutdown
		defer func() {
			brief, cancel := context.WithTimeout(life, 10*time.Second)
			defer cancel()
			_ = server.Shutdown(brief) // what is still open then is cut off
		}()
	}
	s.watch(ctx)
	return nil
}

// watch starts the app again whenever it has ended.
func (s *supervisor) watch(ctx context.Context) {
	for tick := time.Tick(500 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		if s.mu.TryLock() {
			if s.present.Ended() {
				fmt.Fprintln(s.log, "The app has ended. Starting it again:", cmp.Or[any](s.restart(context.WithoutCancel(ctx)), "it is up"))
			}
			s.mu.Unlock()
		}
	}
}

// restart starts the app beside the present version, and switches to it once it is well.
func (s *supervisor) restart(ctx context.Context) error {
	server, err := check.Host(ctx, s.app.Start, s.app.Dir, s.app.wait(), s.log)
	if err != nil {
		return err
	}
	if err := s.app.awaitHealthy(ctx, server); err != nil {
		server.Close()
		return err
	}
	s.present = server
	s.proxy.Switch(canary.NewVersion(server.Address, server.Close))
	return nil
}

// ServeHTTP answers another darn with a sentence, and with 200 if all went well.
func (s *supervisor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var request trialRequest
	detail, err := "", json.NewDecoder(r.Body).Decode(&request)
	if err == nil && r.URL.Path == "/try" {
		detail, err = s.try(r.Context(), request)
	} else if err == nil {
		err = s.restart(context.WithoutCancel(r.Context()))
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	fmt.Fprint(w, detail)
}

// try starts changes in a view, and judges them by their share of the traffic, or else by a walk.
func (s *supervisor) try(ctx context.Context, request trialRequest) (string, error) {
	server, stop, err := s.api.startInView(context.WithoutCancel(ctx), s.app, request.Changes)
	if err != nil {
		return "", err
	}
	version := canary.NewVersion(server.Address, stop)
	defer version.Stop()
	if err := s.app.awaitHealthy(ctx, server); err != nil {
		return "", err
	}
	trial := s.proxy.Try(ctx, version)
	if trial.Worse() {
		return "", errors.New(trial.String())
	}
	if err := s.app.awaitHealthy(ctx, server); err != nil || trial.Conclusive() {
		return "As a canary it held: " + trial.String() + ".", err
	}
	return "With too little traffic for a canary, a walk of it showed nothing new.", s.walk(ctx, server, request.Walk)
}

func (s *supervisor) walk(ctx context.Context, server *check.Server, baseline string) error {
	known, err := store.Walk[*Walk](ctx, s.api.store, baseline)
	if errors.Is(err, store.ErrNotFound) {
		known, err = walk.Empty(), nil
	}
	app := s.app
	app.Start, app.URL = "", onServer(app.URL, server)
	web, refused := s.api.reach(app, &WalkOptions{MaxTime: canary.MaxTrial})
	if err = cmp.Or(err, refused); err != nil {
		return err
	}
	w, err := web.Walk(ctx, nil)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(w.Findings, func(f Finding) bool { return f.Severity != walk.Minor && known.Find(f) == nil }); i >= 0 {
		return errors.New("a walk of the canary finds: " + w.Findings[i].Message)
	}
	return nil
}

// socket returns where an app's supervisor listens. The name is short, since the whole path may have only about 100 bytes.
func (a *API) socket(app string) string { return filepath.Join(a.home, "apps", hash([]byte(app))[:8]) }

func (a *API) askSupervisor(ctx context.Context, app, what string, request any) (string, error) {
	conn, err := (&net.Dialer{}).DialContext(ctx, "unix", a.socket(app))
	if err != nil {
		return "", cmp.Or(ctx.Err(), errUnsupervised)
	}
	defer conn.Close()
	body, _ := json.Marshal(request) // it is plain data
	post, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://supervisor/"+what, bytes.NewReader(body))
	response, err := (&http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}).RoundTrip(post)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", errors.New(strings.TrimSpace(string(text)))
	}
	return string(text), err
}

// startInView starts an app with some changes. The caller must stop it.
func (a *API) startInView(ctx context.Context, app App, changes []patch.Change) (server *check.Server, stop func(), err error) {
	o, err := a.Bind(ctx, Options{Command: app.Start, Dir: app.Dir, Allow: app.Allow})
	if err != nil {
		return nil, nil, err
	}
	l, err := openHarness(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	files := map[string][]byte{}
	for _, c := range changes {
		files[c.File] = c.New
	}
	l.command.Limit = app.wait()
	if server, err = l.command.Serve(ctx, source.Open(l.place.Root).With(files).Vouched()); err != nil {
		l.close()
		return nil, nil, err
	}
	return server, func() { server.Close(); l.close() }, nil
}

// awaitHealthy waits until a process of the app answers its health check.
func (app App) awaitHealthy(ctx context.Context, server *check.Server) error {
	return deploy.Await(ctx, app.wait(), func(ctx context.Context) error {
		if server.Address == "" || server.Ended() {
			log := server.Printed()
			return fmt.Errorf("the app does not listen on $PORT: %w\n%s", deploy.ErrFailed, strings.Join(log[max(len(log)-15, 0):], "\n"))
		}
		return deploy.Answers(ctx, onServer(app.healthAt(app.URL), server), "")
	})
}

// onServer returns an address of the app, which may be empty, as it is on one of its processes.
func onServer(address string, server *check.Server) string {
	u, _ := url.Parse(address) // it has been checked
	u.Scheme, u.Host = "http", server.Address
	return u.String()
}

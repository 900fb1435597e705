// Package webapp starts a web app in a scratch view to walk it, and makes a check of what a walk has found.
package webapp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/walk"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/sandbox"
)

// An App is a web app and how it is walked.
type App struct {
	// Start starts it. Without a line, it runs already, at the session's origin.
	Start check.Command
	// Session is copied for each visit. Unless that gives a reason to be careful, an app that darn starts is isolated if it can be.
	Session walk.Session
	// Starts holds the addresses at which a walk begins, without their origin. The first is the start page.
	Starts []string
	Limits walk.Limits
}

// A visit is a browser at one version of the app.
type visit struct {
	*walk.Session
	server *check.Server // nil if the app runs by itself
	serve  func() (*check.Server, error)
	page   string // the start page
	seal   *sandbox.Seal
}

// down reports whether the app did not start.
func (v *visit) down() bool { return v.server != nil && v.server.Address == "" }

// start starts the app, and returns its start page unless it is down.
func (v *visit) start() (*url.URL, error) {
	server, err := v.serve()
	if err != nil {
		return nil, err
	}
	if v.server = server; v.down() {
		return nil, nil
	}
	return url.Parse("http://" + server.Address + v.page)
}

// Renew implements walk.Host.
func (v *visit) Renew() (*url.URL, error) {
	v.server.Close()
	origin, err := v.start()
	if err == nil && origin == nil {
		err = errors.New("the app did not start a second time")
	}
	return origin, err
}

// Refused implements walk.Host.
func (v *visit) Refused() (int, string) { return v.seal.Refused() }

// visit starts the app and a browser, and ends them once do returns. If the app turns out not to work in isolation, it
// does so once more without, and stays careful from then on.
func (a *App) visit(ctx context.Context, project *source.Project, do func(*visit) error) error {
	if a.Start.Line != "" && a.Session.Careful == "" {
		a.Session.Careful = a.Start.Sandbox.Unsealable()
	}
	if a.Start.Line == "" || a.Session.Careful != "" {
		return a.visitOnce(ctx, project, nil, do)
	}
	switch err := a.visitOnce(ctx, project, &sandbox.Seal{}, do); {
	case errors.Is(err, sandbox.ErrNoIsolation):
		a.Session.Careful = "this machine cannot isolate the app"
	case errors.Is(err, walk.ErrNeedsService) && ctx.Err() == nil:
		a.Session.Careful = err.Error()
	default:
		return err
	}
	a.Session.Notify("Walking with care, since " + a.Session.Careful)
	return a.visitOnce(ctx, project, nil, do)
}

func (a App) visitOnce(ctx context.Context, project *source.Project, seal *sandbox.Seal, do func(*visit) error) (err error) {
	v := &visit{Session: &a.Session, page: a.Starts[0], seal: seal}
	v.Project = project
	if a.Start.Line != "" {
		v.Rules.Isolated, v.Rules.Disposable, v.Host = project.Invented() && !a.Start.Sandbox.NoIsolation, seal != nil, v
		v.serve = func() (*check.Server, error) { return a.Start.Serve(ctx, project) }
		a.Start.Sandbox.Seal = seal
		defer func() { a.Start.Sandbox.Seal = nil }()
		if v.Rules.Origin, err = v.start(); err != nil {
			return err
		}
		defer func() { v.server.Close() }()
	}
	if seal != nil && !project.Invented() {
		if count, service := seal.Refused(); service != "" {
			return fmt.Errorf("%w, at %s", walk.ErrNeedsService, service)
		} else if count > 0 && v.down() {
			return walk.ErrNeedsService
		}
	}
	if v.down() {
		return do(v)
	}
	if err := v.Open(ctx); err != nil {
		return err
	}
	defer v.Close()
	return do(v)
}

// Walk walks a version of the app. The project may be nil if the app runs already.
func (a App) Walk(ctx context.Context, project *source.Project) (w *walk.Walk, err error) {
	refused := 0
	explore := func(v *visit) (err error) {
		if v.down() {
			w = walk.Empty(a.notStarted(v.server.Printed()))
			w.Findings[0].Isolated = v.seal != nil
			return nil
		}
		origin := v.Rules.Origin
		if w, err = v.Explore(ctx, a.Starts, a.Limits); err == nil {
			w.URL = origin.String()
		}
		if refused = 0; v.seal != nil {
			refused, _ = v.seal.Refused()
		}
		return err
	}
	if err = a.visit(ctx, project, explore); err != nil || refused == 0 {
		return w, err
	}
	a.Session.Careful = walk.ErrNeedsService.Error()
	if own, err := a.failsByItself(ctx, project, w.Findings); own || err != nil {
		return w, err
	}
	return w, a.visit(ctx, project, explore)
}

// failsByItself reports whether the findings that need no write also show while the app has the network.
func (a App) failsByItself(ctx context.Context, project *source.Project, findings []walk.Finding) (own bool, err error) {
	findings, own = slices.DeleteFunc(slices.Clone(findings), walk.Finding.Writes), true
	if len(findings) == 0 {
		return true, nil
	}
	a.Session.Screenshots = ""
	a.Session.Rules.Writes, a.Session.Rules.Allowed = false, nil
	err = a.visit(ctx, project, func(v *visit) error {
		for i := 0; i < len(findings) && own && !v.down(); i++ {
			again, err := v.Replay(findings[i])
			if own = again.Has(findings[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return own, err
}

// down is the fingerprint of an app that does not start.
const down = "000000000000"

func (a App) notStarted(log []string) walk.Finding {
	return walk.Finding{
		ID: id.New("f"), Fingerprint: down, Severity: walk.Blocker, Category: walk.RequestFailed,
		Start: a.Starts[0], Trail: []walk.Step{}, Occurrences: 1,
		Message: "The app does not listen on $PORT after `" + a.Start.Line + "`.",
		Stack:   new(strings.Join(log[max(len(log)-40, 0):], "\n")),
	}
}

// Package webapp starts a web app in a scratch view to walk it, and makes a check of what a walk has found.
package webapp

import (
	"context"
	"net/url"
	"strings"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/walk"
	"github.com/darn/darn/internal/host/check"
)

// An App is a web app and how it is walked.
type App struct {
	// Start starts it. Without a line, it runs already, at the session's origin.
	Start check.Command
	// Session is copied for each visit.
	Session walk.Session
	// Starts holds the addresses at which a walk begins, without their origin. The first is the start page.
	Starts []string
	Limits walk.Limits
}

// A visit is a browser at one version of the app.
type visit struct {
	*walk.Session
	server *check.Server // nil if the app runs by itself
}

// down reports whether the app did not start.
func (v visit) down() bool { return v.server != nil && v.server.Address == "" }

// visit starts the app and a browser, and ends them once do returns.
func (a App) visit(ctx context.Context, project *source.Project, do func(visit) error) (err error) {
	v := visit{Session: &a.Session}
	v.Project = project
	if a.Start.Line != "" {
		v.Rules.Isolated = project.Invented() && !a.Start.Sandbox.NoIsolation
		if v.server, err = a.Start.Serve(ctx, project); err != nil {
			return err
		}
		defer v.server.Close()
		if v.down() {
			return do(v)
		}
		if v.Rules.Origin, err = url.Parse("http://" + v.server.Address + a.Starts[0]); err != nil {
			return err
		}
	}
	if err := v.Open(ctx); err != nil {
		return err
	}
	defer v.Close()
	return do(v)
}

// Walk walks a version of the app. The project may be nil if the app runs already.
func (a App) Walk(ctx context.Context, project *source.Project) (w *walk.Walk, err error) {
	err = a.visit(ctx, project, func(v visit) error {
		if v.down() {
			w = walk.Empty(a.notStarted(v.server.Printed()))
			return nil
		}
		if w, err = v.Explore(ctx, a.Starts, a.Limits); err == nil {
			w.URL = v.Rules.Origin.String()
		}
		return err
	})
	return w, err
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

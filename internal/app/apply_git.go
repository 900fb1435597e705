package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/markdown"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/deliver/deploy"
	"github.com/darn/darn/internal/deliver/service"
	"github.com/darn/darn/internal/deliver/tracker"
	"github.com/darn/darn/internal/host/workspace"
)

// A gitTarget is a branch of a remote.
type gitTarget struct{ targetBase }

func (d gitTarget) remote(ctx context.Context) (workspace.Remote, error) {
	return d.place.Remote(ctx, cmp.Or(d.App.Remote, "origin"), d.App.Branch)
}

func (d gitTarget) rebase(ctx context.Context, changes []patch.Change) ([]patch.Change, error) {
	remote, err := d.remote(ctx)
	if err != nil {
		return nil, err
	}
	return remote.Rebase(ctx, changes)
}

func (d gitTarget) title() string { return tracker.Title(subject + d.intent.Evidence.Message) }

// A pull is a patch as it is offered on GitHub.
type pull struct {
	repo, branch, title, failure string
	proof                        []string
	redactor                     *redact.Redactor
}

// open pushes changes that fit the remote's branch, and returns the address of their pull request.
func (p pull) open(ctx context.Context, remote workspace.Remote, changes []patch.Change) (string, error) {
	title := tracker.Title(p.redactor.Text(subject + p.title))
	github, err := tracker.OpenGitHub(cmp.Or(p.repo, remote.Repo(ctx)))
	if err == nil {
		err = github.MayPull(ctx, remote.Branch)
	}
	if err != nil {
		return "", mayNotPull(err)
	}
	had, err := remote.Has(ctx, p.branch)
	if err != nil {
		return "", err
	}
	commit, err := remote.Push(ctx, p.branch, title, changes)
	if err != nil {
		return "", err
	}
	proof := cmp.Or(strings.Join(p.proof, "\n"), "darn was given this patch, and has not proven it.")
	// GitHub takes 65,536 characters.
	body := "## What was wrong\n\n" + markdown.Fenced("text", p.redactor.Text(p.failure), 30_000) +
		"\n## Proof\n\n" + markdown.Fenced("text", p.redactor.Text(proof), 20_000)
	address, err := github.Pull(ctx, remote.Branch, p.branch, title, body)
	// GitHub may look at the repository's setting only once the request is sound.
	if tracker.Denied(err) && !had {
		_ = remote.Withdraw(ctx, p.branch, commit) // the refusal is what must be told
	}
	return address, mayNotPull(err)
}

// mayNotPull gives GitHub's refusal of a pull request its cure.
func mayNotPull(err error) error {
	if !tracker.Denied(err) {
		return err
	}
	return Refuse("declined", `A workflow needs "pull-requests: write", and the setting "Allow GitHub Actions to create and approve `+
		`pull requests" or a token of its own.`, "The token may not open a pull request (%v)", err)
}

// A pullTarget is a pull request. Nothing runs it, so there is nothing to take back.
type pullTarget struct{ gitTarget }

func (t *pullTarget) deliver(ctx context.Context) (restart, address string, err error) {
	remote, err := t.remote(ctx)
	if f := t.intent.Evidence; err == nil {
		p := pull{t.App.Repo, "darn/" + f.Fingerprint, f.Message, f.Describe(), t.Proof, redact.New(os.Environ(), t.place.Root)}
		address, err = p.open(ctx, remote, t.Changes)
	}
	return "not_needed", address, err
}

func (*pullTarget) takeBack(context.Context) error { return nil }

// A providerTarget is the branch that a provider builds when its hook is called.
type providerTarget struct{ gitTarget }

func (t *providerTarget) deliver(ctx context.Context) (restart, detail string, err error) {
	commit, err := t.publish(ctx, t.title(), t.Changes)
	if err != nil {
		return "", "", err
	}
	// The hook only accepts the wish for a build.
	return "restarted", "The commit " + commit + " is live.", t.live(ctx, commit, t.gone)
}

func (t *providerTarget) publish(ctx context.Context, message string, changes []patch.Change) (string, error) {
	remote, err := t.remote(ctx)
	if err != nil {
		return "", err
	}
	commit, err := remote.Push(ctx, remote.Branch, message, changes)
	if err != nil {
		return "", err
	}
	_, err = (&service.Client{Name: "The deploy hook", Base: t.App.DeployHook, Pause: time.Second}).Call(ctx, http.MethodPost, "", nil, nil)
	if refusal, ok := errors.AsType[*service.Refusal](err); ok {
		refusal.Body = "" // it may repeat the address
	}
	return commit, err
}

// live waits until the app is well, and shows a commit or else passes a check.
func (t *providerTarget) live(ctx context.Context, commit string, otherwise func(context.Context) error) error {
	return deploy.Await(ctx, t.App.wait(), func(ctx context.Context) error {
		shows := otherwise
		if t.App.VersionURL != "" {
			shows = func(ctx context.Context) error { return deploy.Answers(ctx, t.App.VersionURL, commit[:7]) }
		}
		// Health comes last. Before, it may still be that of the old version.
		if err := shows(ctx); err != nil {
			return err
		}
		return deploy.Answers(ctx, t.App.healthAt(t.App.URL), "")
	})
}

// gone replays the finding against the running app.
func (t *providerTarget) gone(ctx context.Context) error {
	web, err := t.api.reach(t.App, &WalkOptions{})
	if err == nil {
		err = web.Session.Open(ctx)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", deploy.ErrFailed, err)
	}
	defer web.Session.Close()
	again, err := web.Session.Replay(t.intent.Evidence)
	// In the midst of a switch, the same error may not be traced to the same line.
	same := slices.ContainsFunc(again.Findings, func(f Finding) bool { return f.Message == t.intent.Evidence.Message })
	if err == nil && (same || again.Has(t.intent.Evidence) || again.Broken != "") {
		return errors.New("the finding still shows")
	}
	return err
}

// takeBack adds a commit that undoes the change, if the branch has it. History is never rewritten.
func (t *providerTarget) takeBack(ctx context.Context) error {
	back, err := t.rebase(ctx, patch.Reverse(t.Changes))
	if err != nil || !slices.ContainsFunc(back, func(c patch.Change) bool { return !source.Same(c.Old, c.New) }) {
		return err
	}
	commit, err := t.publish(ctx, "Take back: "+t.title(), back)
	if commit == "" {
		return err
	} else if err == nil {
		err = t.live(ctx, commit, func(context.Context) error { return nil })
	}
	return unwell(err)
}

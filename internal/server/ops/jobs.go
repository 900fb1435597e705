package ops

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/retry"
	"github.com/darn/darn/internal/server/job"
)

// A Fleet has Work called for jobs, on machines that have their toolchains.
type Fleet interface {
	// Start does nothing for a task that it has had.
	Start(ctx context.Context, task, user string, toolchains []string) error
	Cancel(ctx context.Context, task string) error
}

type jobArgs struct {
	URL     line        `json:"git_url" jsonschema:"one that is registered for you with darn app add --git, or lies below one"`
	Commit  commit      `json:"commit" jsonschema:"its whole hash"`
	Setup   shellLine   `json:"setup,omitempty" jsonschema:"a shell line that runs first. What it writes into the checkout stays"`
	Command shellLine   `json:"command" jsonschema:"the shell line that fails"`
	Needs   []toolchain `json:"needs,omitempty" jsonschema:"toolchains that the two lines need without naming them"`
	repairing
}

// below matches the rest of a URL that cannot lead out from under its start.
var below = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)*$`)

// appOfRepository returns the name of the caller's app that lets jobs be fetched from an address, or refuses that.
func (c *call) appOfRepository(ctx context.Context, address string) (string, error) {
	apps, err := c.api.Apps(ctx)
	if err != nil {
		return "", err
	}
	for _, registered := range apps {
		rest, under := strings.CutPrefix(address, registered.Git)
		if registered.Owner == c.User && registered.Git != "" && under &&
			(rest == "" || strings.HasSuffix(registered.Git, "/") && below.MatchString(rest)) {
			return registered.Name, nil
		}
	}
	return "", app.Refuse("forbidden", "Have it registered: darn app add NAME --git URL --owner USER", "The git_url is not one of yours.")
}

// handOver gives a job to the fleet, and waits for that if it cannot be reached.
func (s *Service) handOver(ctx context.Context, t record.Task) error {
	var in jobArgs
	if err := json.Unmarshal([]byte(t.Input), &in); err != nil {
		return err
	}
	needs := app.NeededToolchains(string(in.Setup), string(in.Command))
	for _, name := range in.Needs {
		needs = append(needs, string(name))
	}
	return retry.Do(ctx, func(int) (time.Duration, error) {
		err := s.Fleet.Start(ctx, t.ID, t.Owner, needs)
		if err != nil && ctx.Err() == nil {
			s.Log.Warn("handing a job over", "id", t.ID, "error", err.Error())
		}
		return 5 * time.Second, err
	})
}

func (c *call) runJob(ctx context.Context, in jobArgs) (*app.Result, error) {
	c.Progress(app.Event{Step: "run", Message: "Fetching " + string(in.Commit)})
	checkout, err := job.Fetch(ctx, filepath.Join(c.API.Home(), "jobs"), c.run, string(in.URL), string(in.Commit))
	if unfetched, ok := errors.AsType[*job.FetchError](err); ok && !unfetched.Temporary {
		return nil, app.Refuse("not_found", "Push the commit first, and let the workers read the repository.", "%v.", err)
	} else if err != nil {
		return nil, err
	}
	defer checkout.Remove()
	// The store has the result and the events. This machine keeps nothing.
	defer os.RemoveAll(filepath.Join(c.API.Home(), "runs", c.run))
	o, err := c.optionsFor(ctx, app.App{Dir: checkout.Dir}, in.repairing)
	if err != nil {
		return nil, err
	}
	o.Command, o.DryRun, o.PullRequest = string(in.Command), true, false
	if in.Setup != "" {
		c.Progress(app.Event{Step: "run", Message: "Setting up"})
		failure, err := checkout.SetUp(ctx, string(in.Setup), o.Guest, o.Budget)
		if err != nil {
			return nil, err
		} else if failure != "" {
			return c.api.FailSetUp(ctx, o.Options, failure)
		}
	}
	return c.finish(ctx, o.Options)
}

package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/server/fleet"
	"github.com/darn/darn/internal/server/ops"
)

// fleetFlags says where Temporal is.
type fleetFlags struct{ fleet.Options }

func (t *fleetFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&t.Address, "temporal", "",
		"the `host:port` of the Temporal server that hands jobs to workers; DARN_TEMPORAL_API_KEY holds its key, if it has one")
	cmd.Flags().StringVar(&t.Namespace, "namespace", "default", "the `name` of the namespace in Temporal")
}

func (t *fleetFlags) dial(ctx context.Context, s *ops.Service) (*fleet.Fleet, error) {
	if t.Address == "" || !s.API.Shared {
		return nil, usage("Give --temporal HOST:PORT, and a Postgres URL in "+app.DatabaseVariable+
			" or with --database.", "A fleet needs Temporal, and a database that all its machines reach.")
	}
	t.APIKey = os.Getenv("DARN_TEMPORAL_API_KEY")
	return fleet.Dial(ctx, t.Options, s.Log)
}

// hidesFiles reports whether the views that callers get can keep files from them.
func hidesFiles(ctx context.Context, s *ops.Service) bool {
	o, _ := s.Settings(ctx, s.API.Home()) // settings that cannot be read are refused with each call
	box, err := app.OpenSandbox(ctx, sandbox.Options{Project: s.API.Home(), Kind: o.Sandbox})
	if err != nil {
		return false
	}
	defer box.Close()
	return box.Kind != sandbox.Copy
}

func (a *program) workerCommand() *cobra.Command {
	var temporal fleetFlags
	var toolchains []string
	cmd := a.serviceCommand("worker", "Take jobs from a fleet's queue", &serviceFlags{}, true,
		func(ctx context.Context, s *ops.Service) error {
			installed := app.InstalledToolchains()
			if toolchains == nil {
				toolchains = installed
			}
			if slices.ContainsFunc(toolchains, func(name string) bool { return !slices.Contains(installed, name) }) {
				return usage("This one has: "+strings.Join(installed, ", ")+".", "--toolchains names one that the machine does not have.")
			}
			if !hidesFiles(ctx, s) {
				return usage("Install bubblewrap; darn doctor says whether it works here.",
					"Without bubblewrap, a job's command could read the worker's credentials.")
			}
			f, err := temporal.dial(ctx, s)
			if err != nil {
				return err
			}
			defer f.Close()
			return f.Work(ctx, s, slices.Compact(slices.Sorted(slices.Values(toolchains))))
		})
	temporal.addTo(cmd)
	cmd.Flags().StringSliceVar(&toolchains, "toolchains", nil, "take only jobs for these `names`: "+
		strings.Join(app.Toolchains(), ", ")+" (default: those on PATH)")
	return cmd
}

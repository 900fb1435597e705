package cli

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/server/ops"
)

// serviceFlags holds the flags of the commands that work for callers.
type serviceFlags struct {
	parallel, maxQueue int
	guest              *app.Guest
}

// forCallers holds the flags of darn walk that also set what is done for callers.
var forCallers = []string{
	"allow", "writable", "offline", "no-isolation", "sandbox", "budget", "min-confidence",
	"repair-mode", "model", "agent", "agent-cmd", "max-model-tokens", "research", "browser",
}

// flagSet returns the flags of darn walk, bound to these values.
func (w *walkFlags) flagSet() *pflag.FlagSet {
	cmd := &cobra.Command{}
	w.addTo(cmd)
	return cmd.Flags()
}

func (f *serviceFlags) addTo(cmd *cobra.Command, guests bool) {
	all := new(walkFlags).flagSet()
	for _, name := range forCallers {
		cmd.Flags().AddFlag(all.Lookup(name))
	}
	all.Lookup("offline").Usage, all.Lookup("budget").Usage = "take the network away from commands", "limit on one run"
	cmd.Flags().IntVar(&f.parallel, "parallel", 0,
		"how many runs, walks and applies go on at once (default: half of the cores, and at least 2)")
	if f.maxQueue = 500; guests {
		f.guest = &app.Guest{}
		cmd.Flags().StringSliceVar(&f.guest.Env, "pass-env", nil, "let callers' commands have the variable of this `name` too; repeatable")
		cmd.Flags().StringArrayVar(&f.guest.Hide, "hide", nil, "keep this `path` from callers' commands too; repeatable")
	}
}

func (a *program) databaseFlag(flags *pflag.FlagSet) {
	flags.StringVar(&a.database, "database", "",
		"the `URL` of a Postgres database for the records; "+app.DatabaseVariable+" keeps it out of the list of processes")
}

// serviceCommand makes a command that works for callers until do returns, and then waits for the work to stop.
func (a *program) serviceCommand(use, short string, f *serviceFlags, guests bool,
	do func(ctx context.Context, s *ops.Service) error) *cobra.Command {
	cmd := a.apiCommand(use, short, 0, func(cmd *cobra.Command, api *app.API, _ []string) (err error) {
		if f.parallel < 0 || f.maxQueue < 1 {
			return usage("They take 1 or more.", "The value of --parallel or --max-queue cannot be used.")
		}
		s := &ops.Service{API: api, Parallel: cmp.Or(f.parallel, max(runtime.NumCPU()/2, 2)), MaxQueue: f.maxQueue, Guest: f.guest}
		for i := 0; guests && i < len(f.guest.Hide); i++ {
			if f.guest.Hide[i], err = filepath.Abs(f.guest.Hide[i]); err != nil {
				return err
			}
		}
		s.Log, s.Settings = newLog(), settingsOf(cmd, guests)
		ctx, stop := context.WithCancel(cmd.Context())
		s.Open(ctx)
		defer s.Drain()
		defer stop()
		return do(ctx, s)
	})
	if f.addTo(cmd, guests); guests {
		a.databaseFlag(cmd.Flags())
	}
	return cmd
}

// newLog writes JSON lines, in which every text is redacted.
func newLog() *slog.Logger {
	redactor := redact.New(os.Environ(), "")
	return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if _, isError := attr.Value.Any().(error); isError || attr.Value.Kind() == slog.KindString {
			attr.Value = slog.StringValue(redactor.Text(attr.Value.String()))
		}
		return attr
	}}))
}

// settingsOf returns a function that reads the settings of a folder, below the flags that a command was given.
// The user's own login is for no guest's app.
func settingsOf(given *cobra.Command, guests bool) func(context.Context, string) (app.WalkOptions, error) {
	var flags []*pflag.Flag
	given.Flags().Visit(func(f *pflag.Flag) { flags = append(flags, f) })
	known := knownKeys(given)
	return func(ctx context.Context, dir string) (app.WalkOptions, error) {
		var w walkFlags
		own := w.flagSet()
		strengthFlags(own, &w.repair.Options)
		for _, from := range flags {
			if to := own.Lookup(from.Name); to != nil {
				to.Changed = true
				copyValue(to, from)()
			}
		}
		command, err := readAll(ctx, own, known, dir, map[string]string{}, func(string) {})
		if err != nil {
			return w.walk, err
		}
		if w.repair.Command, w.repair.sarif = command, ""; !guests {
			w.takeLogin()
		}
		return w.checked()
	}
}

package cli

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/server/mcp"
	"github.com/darn/darn/internal/server/ops"
	"github.com/darn/darn/internal/server/rest"
)

func (a *program) mcpCommand() *cobra.Command {
	var user string
	var cmd *cobra.Command
	cmd = a.serviceCommand("mcp", "Offer darn's tools to a coding agent, on standard input and output",
		&serviceFlags{}, false, func(ctx context.Context, s *ops.Service) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			budget := mcp.UsualBudget
			if flag := cmd.Flag("budget"); flag.Changed {
				budget = time.Duration(*flag.Value.(*duration))
			}
			return mcp.Stdio(ctx, s, ops.Caller{User: user, Dir: dir}, budget, version())
		})
	budget := cmd.Flag("budget")
	budget.Usage, budget.DefValue = "limit on one call; keep it 10s below the client's timeout", mcp.UsualBudget.String()
	cmd.Flags().StringVar(&user, "user", record.Local, "the `user` whose apps and records the tools reach")
	return cmd
}

func (a *program) serveCommand() *cobra.Command {
	var address string
	var flags serviceFlags
	var temporal fleetFlags
	o := rest.Options{Version: version()}
	cmd := a.serviceCommand("serve", "Serve the REST API, the MCP tools and the page", &flags, true,
		func(ctx context.Context, s *ops.Service) error {
			if o.Rate < 1 || temporal.Silence < 2*time.Second {
				return usage("--rate takes 1 or more, and --heartbeat-timeout 2s or more.", "A value is out of range.")
			}
			// Two servers would both take up the tasks that have not ended.
			lock := flock.New(filepath.Join(s.API.Home(), "serve.lock"))
			defer lock.Close()
			if free, _ := lock.TryLock(); !free {
				return app.Refuse("conflict", "Stop it first, or give this one another DARN_HOME.",
					"Another darn serve is at work in %s.", s.API.Home())
			}
			if temporal.Address != "" {
				f, err := temporal.dial(ctx, s)
				if err != nil {
					return err
				}
				defer f.Close()
				s.Fleet = f
			}
			if !hidesFiles(ctx, s) {
				s.Log.Warn("without bubblewrap, a caller's command can read all that this user can")
			}
			if err := s.Recover(ctx); err != nil {
				return err
			}
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return usage("Name a free one with --listen.", "The address cannot be used: "+err.Error()+".")
			}
			o.MCP = mcp.Endpoints(s, o.Version)
			return serve(ctx, s, listener, rest.Handler(s, o))
		})
	f := cmd.Flags()
	f.StringVar(&address, "listen", "127.0.0.1:7420", "the `address` to listen on")
	f.StringSliceVar(&o.Hosts, "host", nil, "another `name` by which callers know the server, with its port if they give one; repeatable")
	f.BoolVar(&o.TrustUserHeaders, "trust-user-headers", false,
		"take the caller from X-User-Id or X-User-Email; only behind a proxy that authenticates")
	f.IntVar(&o.Rate, "rate", 500, "how many requests a user may make each second; ten seconds' worth may come at once")
	f.IntVar(&flags.maxQueue, "max-queue", flags.maxQueue, "how much long work one user may have waiting or running")
	temporal.addTo(cmd)
	temporal.Silence = 30 * time.Second
	f.Var((*duration)(&temporal.Silence), "heartbeat-timeout", "how long a worker may be silent before its job goes to another")
	return cmd
}

// maxShutdown is how long the requests that are open may take once the server stops.
const maxShutdown = 10 * time.Second

func serve(ctx context.Context, s *ops.Service, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	s.Log.Info("serving", "page", "http://"+listener.Addr().String()+"/", "hint", "darn token create local makes a token for it")
	for daily := time.Tick(24 * time.Hour); ctx.Err() == nil; {
		if err := s.API.Tasks().PruneTasks(ctx, time.Now()); err != nil {
			s.Log.Warn("pruning", "error", err.Error())
		}
		select {
		case err := <-ended:
			return err
		case <-daily:
		case <-ctx.Done():
		}
	}
	s.Log.Info("stopping")
	brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxShutdown)
	defer cancel()
	if server.Shutdown(brief) != nil {
		return server.Close()
	}
	return nil
}

// Package cli is darn's command line. No other package prints.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/redact"
)

// The exit codes.
const (
	exitDone        = 0
	exitNotFixed    = 1
	exitUsage       = 2
	exitBroken      = 3
	exitInterrupted = 130
)

// A program is one call of the program.
type program struct {
	out, log             *screen // results; progress and errors
	json, quiet, verbose bool
	exit                 int
	parsed               bool // the command line has been understood
	database             string
	places               map[string]string // where each setting stands that was no flag
	api                  *app.API          // nil until it is opened
}

// Main runs darn with these arguments, and returns its exit code.
func Main(ctx context.Context, args []string) int {
	a := &program{out: newScreen(os.Stdout), log: newScreen(os.Stderr)}
	root := a.commands()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	a.log.status("")
	if a.api != nil {
		a.api.Close()
	}
	if err != nil {
		// Flags after a bad one are not parsed.
		a.json = a.json || !a.parsed && slices.Contains(args, "--json")
		a.fail(ctx, err)
	}
	return a.exit
}

// open returns the use cases. The store is opened once, for the first command that needs it.
func (a *program) open(ctx context.Context) (_ *app.API, err error) {
	if a.parsed = true; a.api == nil {
		a.api, err = app.Open(context.WithoutCancel(ctx), "", a.database)
	}
	return a.api, err
}

// history returns that of the project around a folder.
func (a *program) history(ctx context.Context, dir string) (*app.History, error) {
	api, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	return api.History(ctx, dir)
}

func (a *program) commands() *cobra.Command {
	root := &cobra.Command{
		Use: "darn", Short: "Turn a failing command green with a small, proven patch", Version: version(),
		SilenceErrors: true, SilenceUsage: true,
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as one JSON document")
	root.PersistentFlags().BoolVar(&a.quiet, "quiet", false, "print no progress")
	root.PersistentFlags().BoolVar(&a.verbose, "verbose", false, "print each step, and all that was tried")
	root.AddCommand(a.fixCommand(), a.upgradeCommand(), a.verifyCommand(), a.bisectCommand(), a.correctCommand(), a.resumeCommand(),
		a.appCommand(), a.walkCommand(), a.diffWalksCommand(),
		a.intentCommand(), a.cycleCommand(), a.ticketsCommand(), a.undoCommand(), a.logCommand(),
		a.memoryCommand(), a.reviewCommand(), a.doctorCommand(), a.demoCommand(),
		a.hookCommand(), a.ciCommand(), a.mcpCommand(), a.serveCommand(), a.tokenCommand(), a.workerCommand())
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (a *program) fail(ctx context.Context, err error) {
	e, refused := errors.AsType[*app.Error](err)
	switch a.exit = exitUsage; {
	case refused:
		e = a.atItsPlace(e)
	case ctx.Err() != nil:
		a.exit, e = exitInterrupted, &app.Error{Code: "interrupted", Message: "Interrupted.", Hint: "Nothing is left half written."}
	case !a.parsed:
		e = &app.Error{Code: "usage", Message: err.Error(), Hint: "darn --help lists the commands and their flags."}
	default:
		a.exit, e = exitBroken, &app.Error{Code: "internal", Message: err.Error(), Hint: "darn doctor says what works here."}
	}
	e = redact.Value(redact.New(os.Environ(), ""), e)
	a.log.line(a.log.paint(red, "darn:")+" %s", e.Message)
	a.log.line("%s", e.Hint)
	a.show(map[string]any{"error": e}, func() {})
}

// show prints a result: as JSON, or else for a person.
func (a *program) show(document any, text func()) {
	a.log.status("")
	if !a.json {
		text()
		return
	}
	encoder := json.NewEncoder(a.out.file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		a.exit = exitBroken
	}
}

// showOr shows a result, or returns the error that came in its place.
func (a *program) showOr(err error, document any, text func()) error {
	if err == nil {
		a.show(document, text)
	}
	return err
}

// warn prints a warning, if there is one.
func (a *program) warn(warning string) {
	if warning != "" {
		a.log.line(a.log.paint(red, "darn:")+" %s", warning)
	}
}

// progress shows an event: in a terminal on one line that is written over.
func (a *program) progress(e app.Event) {
	switch {
	case a.quiet:
	case a.log.terminal && !a.verbose:
		a.log.status(e.Message)
	case a.verbose || e.Step != "trial" && e.Step != "walk":
		a.log.line("%s: %s", e.Step, e.Message)
	}
}

func usage(hint, message string) error {
	return app.Refuse("usage", hint, "%s", message)
}

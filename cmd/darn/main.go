// Darn turns a failing command green with a small patch that it has proven.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/darn/darn/internal/cli"
)

func main() {
	// darn mostly waits for other programs, which need the memory more than it needs the processor.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := cli.Main(ctx, os.Args[1:])
	stop()
	os.Exit(code)
}

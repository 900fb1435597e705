package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/darn/darn/internal/app"
)

// askToWrite asks a person at a terminal about a proven patch that waits in review, and writes it if they agree.
func (a *program) askToWrite(ctx context.Context, o app.Options, result *app.Result) (bool, error) {
	waits := result.Success && result.Review != nil && !result.Applied && !o.DryRun && !o.PullRequest
	if !waits || a.json || a.quiet || !attended() || !a.confirm(ctx, "Write this patch?") {
		return false, nil
	}
	history, err := a.history(ctx, o.Dir)
	if err != nil {
		return false, err
	}
	written, err := history.Approve(context.WithoutCancel(ctx), *result.Review)
	if err != nil {
		return false, err
	}
	a.warn(written.Warning)
	a.out.line(a.out.paint(bold, "Written.")+" To take it back: darn undo %s", result.Run)
	return true, nil
}

// attended reports whether a person can read a question and answer it. Some CI hosts give a terminal that nobody sits at.
func attended() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("CI") == ""
}

// confirm takes anything but a yes for a no, and so too the end of the input or of the context.
func (a *program) confirm(ctx context.Context, question string) bool {
	a.log.status("")
	fmt.Fprint(a.out.file, question+" [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		a.out.line("")
		return false
	}
}

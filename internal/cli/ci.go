package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/cli/ci"
)

func (a *program) ciCommand() *cobra.Command {
	withReport := func(use, short string, do func(cmd *cobra.Command, r ci.Report, dir string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
			a.parsed = true
			document, err := os.ReadFile(args[0])
			report, unread := ci.Read(document, app.Redactor(cmd.Context(), ""))
			if err = cmp.Or(err, unread); err != nil {
				return usage("Name a file with what darn fix --json or darn verify --json has printed.",
					args[0]+" cannot be used: "+err.Error()+".")
			}
			return do(cmd, report, filepath.Dir(args[0]))
		}}
	}
	cmd := &cobra.Command{Use: "ci", Short: "Show a result or a verdict in CI"}
	comment := withReport("comment FILE", "Suggest a dry run's patch on the job's pull request or merge request, and keep one "+
		"comment there up to date", a.comment)
	comment.Flags().String("name", "darn", "the `name` that tells this job's comment from those of other jobs")
	cmd.AddCommand(
		comment,
		withReport("report FILE", "Write summary.md, code-quality.json and any darn.patch beside a result, and tell "+
			"GitHub's runner", a.report),
		withReport("offer FILE", "Open a pull request with a dry run's patch, if GitHub's event is a safe one", a.offer),
	)
	return cmd
}

func (a *program) report(_ *cobra.Command, r ci.Report, dir string) error {
	patch := filepath.Join(dir, "darn.patch")
	err := errors.Join(os.WriteFile(filepath.Join(dir, "summary.md"), []byte(r.Summary), 0o666),
		os.WriteFile(filepath.Join(dir, "code-quality.json"), r.CodeQuality(), 0o666), os.RemoveAll(patch))
	if r.Patch != "" {
		err = errors.Join(err, os.WriteFile(patch, []byte(r.Patch), 0o666))
	}
	if err := errors.Join(err, tellRunner("GITHUB_STEP_SUMMARY", r.Summary),
		tellRunner("GITHUB_OUTPUT", "status="+r.Status+"\n")); err != nil {
		return err
	}
	a.show(map[string]string{"status": r.Status}, func() {
		if os.Getenv("GITHUB_ACTIONS") != "true" {
			for line := range strings.SplitSeq(r.Summary, "\n") {
				a.out.line("%s", line)
			}
			return
		}
		for _, mark := range r.Marks {
			a.out.line("%s", mark.Annotation())
		}
	})
	return nil
}

func (a *program) comment(cmd *cobra.Command, r ci.Report, _ string) error {
	decline := func(why string) error {
		a.show(map[string]any{"suggestions": 0, "reason": why}, func() { a.out.line("No comment: %s", why) })
		return tellRunner("GITHUB_STEP_SUMMARY", "\nNo comment: "+why+"\n")
	}
	payload, _ := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH")) // without it, there is no pull request
	request, ok := ci.Request(os.Getenv, payload)
	if !ok {
		return decline("The job is not for a pull request or a merge request.")
	}
	count, err := r.Comment(cmd.Flag("name").Value.String()).Post(cmd.Context(), "", request)
	if refused, ok := errors.AsType[*app.Error](err); ok && refused.Code == "declined" {
		return decline(refused.Message + " " + refused.Hint)
	}
	return a.showOr(err, map[string]any{"suggestions": count}, func() { a.out.line("Suggestions: %d", count) })
}

func (a *program) offer(cmd *cobra.Command, r ci.Report, _ string) error {
	decline := func(why string) error {
		a.show(map[string]any{"pullRequest": nil, "reason": why}, func() { a.out.line("No pull request: %s", why) })
		return tellRunner("GITHUB_STEP_SUMMARY", "\nNo pull request: "+why+"\n")
	}
	payload, _ := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH")) // without it, a pull request counts as a fork's
	base, err := ci.Base(os.Getenv, payload)
	if err != nil {
		return decline(err.Error() + ".")
	}
	h, err := a.history(cmd.Context(), "")
	if err != nil {
		return err
	}
	address, err := h.Offer(cmd.Context(), r.Run, base)
	if refused, ok := errors.AsType[*app.Error](err); ok && refused.Code == "own_work" {
		return decline(refused.Message)
	} else if ok && refused.Code == "declined" {
		return decline(refused.Message + ". " + refused.Hint)
	} else if err != nil {
		return err
	}
	a.show(map[string]any{"pullRequest": address}, func() { a.out.line("%s", address) })
	return errors.Join(tellRunner("GITHUB_STEP_SUMMARY", "\nIts pull request: "+address+"\n"),
		tellRunner("GITHUB_OUTPUT", "pull-request="+address+"\n"))
}

// tellRunner adds to the file that a variable of GitHub's runner names, if it is set.
func tellRunner(variable, text string) error {
	if os.Getenv(variable) == "" {
		return nil
	}
	file, err := os.OpenFile(os.Getenv(variable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

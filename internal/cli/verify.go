package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/patch"
)

func (a *program) verifyCommand() *cobra.Command {
	var o app.Options
	var file, sarif string
	cmd := &cobra.Command{
		Use:   "verify (--patch FILE | --since REV) [flags] [COMMAND]",
		Short: "Judge whether a patch has earned its green",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := a.complete(cmd, args, &o); err != nil {
				return err
			}
			if err := checkSARIF(sarif); err != nil {
				return err
			}
			var verdict *app.Verdict
			switch {
			case file == "" && o.Since == "":
				return usage("Give --patch FILE for a diff that is not yet applied, or --since REV for the work tree.",
					"verify needs --patch or --since.")
			case file == "":
				verdict, err = app.VerifySince(cmd.Context(), o.Since, o)
			default:
				var diff []byte
				if diff, err = readPatch(file); err != nil {
					return app.Refuse("bad_patch", "Name a file, or - for standard input.", "The patch cannot be read: %v.", err)
				}
				verdict, err = app.VerifyPatch(cmd.Context(), diff, o)
			}
			if err != nil {
				return err
			}
			if verdict.Verdict != "PASS" {
				a.exit = exitNotFixed
			}
			a.show(verdict, func() { a.printVerdict(verdict) })
			a.writeSARIF(sarif, sarifOfVerdict(verdict))
			return nil
		},
	}
	runFlags(cmd, &o)
	strengthFlags(cmd.Flags(), &o)
	cmd.Flags().StringVar(&file, "patch", "", "judge this diff, not yet applied; - is standard input")
	cmd.Flags().StringVar(&o.Since, "since", "",
		"judge the work tree's changes since this `revision`; with --patch, it is only the base for --only-new")
	cmd.Flags().StringVar(&sarif, "sarif", "", "also write the reasons and the notes to this `file`, as SARIF")
	return cmd
}

func strengthFlags(f *pflag.FlagSet, o *app.Options) {
	o.StrengthBudget = defaults.StrengthBudget
	f.BoolVar(&o.Strength, "strength", false, "in a verdict, plant small faults in the changed lines and list those that no test notices")
	f.Var((*duration)(&o.StrengthBudget), "strength-budget", "limit on the time for those faults")
	f.IntVar(&o.MinStrength, "min-strength", 0, "as --strength, and refuse the change if the tests catch less than this `percentage`")
}

// openInput opens a file, or for "-" standard input.
func openInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}

func readPatch(name string) ([]byte, error) {
	in, err := openInput(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return io.ReadAll(io.LimitReader(in, patch.MaxDiffSize+1))
}

func (a *program) printVerdict(v *app.Verdict) {
	s := a.out
	a.printProof(v.Proof)
	a.printNotes("Inherited, and left:", v.Inherited)
	for _, n := range v.Notes {
		s.line(s.paint(cyan, "note:")+" %s", n.String())
	}
	if v.Strength != nil {
		s.line("%s", v.Strength)
	}
	for _, r := range v.Reasons {
		s.line(s.paint(red, "✗")+" %s", r.String())
	}
	s.line(s.paint(bold, "%s"), v.Verdict)
}

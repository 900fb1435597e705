package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/testkit"
)

// Each archive has a command that passes once its file "setup" has run. It must pass in a copy too, where the home
// folder cannot be written. If a file is named to break, a patch of it must be what runs.
func TestAPassingCommandPassesInACopy(t *testing.T) {
	for _, c := range testkit.Cases(t, "testdata/copy/*.txt") {
		t.Run(c.Name, func(t *testing.T) {
			testkit.Need(t, append(strings.Fields(c.Fields["needs"]), "git")...)
			own := testkit.Project(t, nil)
			defer sandbox.Remove(own) // caches have folders that may not be written
			for variable := range strings.FieldsSeq(c.Fields["own"]) {
				t.Setenv(variable, filepath.Join(own, variable))
			}
			t.Setenv("VIRTUAL_ENV", "")
			o := app.Options{Command: c.Fields["command"], Dir: testkit.Project(t, c.Files), Home: t.TempDir(), Sandbox: "copy", RepairMode: "none"}
			testkit.Commit(t, o.Dir)
			testkit.Shell(t, o.Dir, c.Files["setup"]+o.Command)
			if r := fix(t, o); r.Status != "noop" {
				t.Fatalf("%s: %s\n%s", r.StopReason, r.Cause, r.FinalOutput)
			}
			if file := c.Fields["break"]; file != "" {
				testkit.Shell(t, o.Dir, "sed -i.old s/sound/wrong/ "+file)
				diff := testkit.Git(t, o.Dir, "diff", file)
				testkit.Git(t, o.Dir, "commit", "-qam", "break")
				o.Strategies, o.RepairMode, o.Since = []string{"names"}, "", "HEAD"
				back := strings.NewReplacer("sound", "wrong", "wrong", "sound").Replace(diff)
				if v := must(app.VerifyPatch(t.Context(), []byte(back), o))(t); v.Verdict != "PASS" {
					t.Errorf("the copy's own source did not run: %+v", v)
				}
			}
		})
	}
}

func TestARepositoryOfAnotherUserIsToldAsThat(t *testing.T) {
	o := python(t, map[string]string{"main.py": broken})
	testkit.Commit(t, o.Dir)
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	if exec.CommandContext(t.Context(), "git", "-C", o.Dir, "status").Run() == nil {
		t.Skip("this git does not look at owners")
	}
	cause := workspace.ErrForeign.Error()
	if _, err := app.VerifySince(t.Context(), "HEAD", o); err == nil || !strings.Contains(err.Error(), cause) {
		t.Error(err)
	}
	if r := fix(t, o); !r.Applied || !strings.Contains(strings.Join(r.Remarks, " "), cause) {
		t.Errorf("%+v", r)
	}
	if c := must(app.Doctor(t.Context(), o.Dir, o.Home))(t); c.Git != cause {
		t.Errorf("%+v", c)
	}
}

package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/darn/darn/internal/server/ops"
	"github.com/darn/darn/internal/testkit"
)

// Each archive is what tools/fixture.sh has had a release write. None may ever be changed.
func TestWhatEachReleaseHasStoredOpensWhole(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node", "git", "tar")
	const root = "/tmp/darn-fixture"
	archives, _ := filepath.Glob("testdata/releases/*.tar.gz")
	if runtime.GOOS != "linux" {
		t.Skip("the records hold paths of Linux")
	}
	lock := flock.New("/tmp", flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil || len(archives) == 0 {
		t.Fatal(err, archives)
	}
	defer lock.Close()
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Cleanup(func() { os.RemoveAll(root) })
			testkit.Shell(t, ".", "rm -rf "+root+" && mkdir "+root+" && tar -xzf "+archive+" --no-same-owner -C "+root)
			then := func(name string) reply { return reply{body: []byte(testkit.Read(t, root, name+".json"))} }
			s := &site{
				t: t, port: testkit.FreePort(t), env: []string{
					"DARN_HOME=" + root + "/home", "XDG_CONFIG_HOME=" + root + "/config", "DARN_DATABASE=",
				}, tokens: map[string]string{owner: then("token").text("token")},
			}
			slips := func(project string, want int) {
				t.Helper()
				if text := testkit.Read(t, root, project+"/cart.js") +
					testkit.Read(t, root, project+"/tax.js"); strings.Count(text, "prcie")+strings.Count(text, "contry") != want {
					t.Errorf("%s should have %d slips:\n%s", project, want, text)
				}
			}

			// The snapshots and the writes
			snapshots := map[string]string{
				"in-git": testkit.Git(t, root+"/in-git", "show", then("in-git").text("fixes.0.patch.backup")+":cart.js"),
				"plain":  testkit.Read(t, then("plain").text("fixes.0.patch.backup"), "cart.js"),
			}
			for project, snapshot := range snapshots {
				s.darn(root+"/"+project, "log", "--json", then(project).text("run")).
					has(t, "diff", then(project).text("diff"), "applied", "true")
				slips(project, 0)
				s.darn(root+"/"+project, "undo")
				if slips(project, 2); testkit.Read(t, root, project+"/cart.js") != snapshot {
					t.Errorf("%s is not as its snapshot", project)
				}
			}
			// The bundle
			s.darn(root+"/in-review", "review", "approve", then("in-review").text("review"))
			slips("in-review", 0)
			// The journal, the checkpoint and the settings
			slips("cut-off", 1)
			s.darn(root+"/cut-off", "log")
			slips("cut-off", 2)
			s.darn(root+"/cut-off", "resume", "--json").has(t, "applied", "true")
			s.darn(root+"/cut-off", "fix", "--json").has(t, "command", "node test.js", "status", "noop")

			// The token, the task and the records of an app
			s.serve().ended(then("task")).has(t, "result.applied", "true")
			s.do("GET /api/walks/"+then("walk").text("walk_id"), nil).has(t, "findings.0.message", then("walk").text("findings.0.message"))
			s.do("GET /api/walks/"+then("walk").
				text("walk_id")+"/screenshots/"+filepath.Base(then("walk").text("findings.0.screenshot")), nil)
			s.do("GET "+ops.WalkFix+"/intents/"+then("intent").text("intent_id"), nil).
				has(t, "finding_id", then("intent").text("finding_id"))
			if fixes := s.darn(root+"/plain", "memory", "list", "--json"); !strings.Contains(string(fixes.body),
				then("plain").text("run")) {
				t.Errorf("memory has lost a fix: %v", fixes)
			}
		})
	}
}

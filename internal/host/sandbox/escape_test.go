package sandbox

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/darn/darn/internal/testkit"
)

// state returns all that can be seen of the files under some folders.
func state(dirs ...string) map[string]string {
	all := map[string]string{}
	for _, dir := range dirs {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
			info, _ := entry.Info()
			content, _ := os.ReadFile(path)
			all[path] = fmt.Sprint(info.Mode(), info.ModTime(), string(content))
			return nil
		})
	}
	return all
}

// Whatever links a project has or a command leaves, and whatever a version writes or deletes, a view shows the
// version and no real file changes.
func TestNoPathIsFollowedOutOfAView(t *testing.T) {
	files := map[string]string{"a/a": "1", "a/b/a": "2", "state/a": "3", "state/b/a": "4", "log": "5"}
	eachKind(t, files, func(t *testing.T, s *Sandbox) {
		random := rand.New(rand.NewPCG(1, 2))
		pick := func(list ...string) string { return list[random.IntN(len(list))] }
		outside := testkit.Project(t, files)
		relative, _ := filepath.Rel(s.Project, outside)
		links := map[string]string{"out": outside, "up": relative, "in": s.Project + "/state", "a/c": outside + "/log", "c": "nowhere"}
		for link, target := range links {
			if err := os.Symlink(target, filepath.Join(s.Project, link)); err != nil {
				t.Fatal(err)
			}
		}
		before := state(s.Project, outside)
		for round := range 20 {
			s.Writable = []string{pick(s.Project+"/state", s.Project+"/state/b", s.Project+"/log", outside)}
			version := map[string][]byte{}
			for _, top := range []string{"a", "state", "log", "out", "up", "in", "c", "new"} {
				file := top + pick("", "/a", "/b/a", "/c", "/log", "/a/a")
				if top != "state" || file != top {
					version[file] = [][]byte{nil, []byte(file + " ")}[random.IntN(2)]
				}
			}
			line, want := "", ""
			for _, file := range slices.Sorted(maps.Keys(version)) {
				if !s.writable(filepath.Join(s.Project, file)) {
					line, want = line+"cat "+file+" 2>/dev/null; ", want+string(version[file])
				}
			}
			// The next view must not follow what this one leaves.
			planted := pick("a", "a/b", "new")
			line += fmt.Sprintf("{ test -d a && ! test -L a && rm -rf %s && ln -s %q %[1]s; } 2>/dev/null", planted, outside)
			finish := []func(*View){(*View).Close, (*View).Freeze}[random.IntN(2)]
			if got, _ := runIn(t, s, version, Command{Argv: []string{"sh", "-c", line}, Limit: time.Minute}, finish); got != want {
				t.Errorf("round %d: %s: got %q, want %q", round, line, got, want)
			}
			if !maps.Equal(state(s.Project, outside), before) {
				t.Fatalf("round %d: real files changed, with %q writable and the version %q", round, s.Writable, version)
			}
		}
		for _, file := range []string{relative + "/log", outside + "/log", "."} {
			if v, err := s.View(t.Context(), map[string][]byte{file: nil}); err == nil {
				v.Close()
				t.Errorf("%s was laid into a view", file)
			}
		}
	})
}

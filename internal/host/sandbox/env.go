package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// environ returns the user's environment, changed only where a view needs it.
// Of two entries for one name, the later counts, but extra's GOFLAGS add to the user's.
func (v *View) environ(dir string, extra []string) []string {
	s := v.sandbox
	own := s.Guest.environ()
	// Go would answer "ok (cached)" after a change to a file that it does not track.
	flags := strings.TrimSpace(cmp.Or(lookup(own, "GOFLAGS"), savedGoFlags()) + " " + lookup(extra, "GOFLAGS") + " -count=1")
	env := slices.Concat(own, extra, []string{"GOFLAGS=" + flags})
	for i, entry := range env {
		env[i] = s.relocate(entry)
	}
	env = slices.Concat(env, v.daemonEnv(env), []string{"PWD=" + dir})
	if s.Kind == Overlay {
		return env
	}
	// Without layers the user's caches cannot be written, so darn has its own.
	home, _ := os.UserHomeDir()
	cache := ownCache(s)
	env = append(env,
		"TMPDIR="+v.temp(),
		"XDG_CACHE_HOME="+cache,
		"GOCACHE="+filepath.Join(cache, "go-build"),
		"npm_config_cache="+filepath.Join(cache, "npm"),
		"GRADLE_USER_HOME="+filepath.Join(cache, "gradle"),
		"GRADLE_RO_DEP_CACHE="+filepath.Join(cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle")), "caches"),
	)
	for _, name := range []string{"CARGO_TARGET_DIR", "PYTHONPYCACHEPREFIX"} {
		if filepath.IsAbs(os.Getenv(name)) {
			env = append(env, name+"="+filepath.Join(v.temp(), name))
		}
	}
	return env
}

// lookup returns the last value of a variable in an environment.
func lookup(env []string, name string) (last string) {
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			last = value
		}
	}
	return last
}

// savedGoFlags returns those of "go env -w", which Go reads only while the variable is empty.
func savedGoFlags() string {
	dir, _ := os.UserConfigDir()
	saved, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(dir, "go", "env"))) // most users have none
	return lookup(strings.Split(string(saved), "\n"), "GOFLAGS")
}

// ownCache returns the folder that stands in for the user's caches. It outlives
// a run, or Go would build its standard library anew each time.
func ownCache(s *Sandbox) string {
	// What one guest has built must not reach another.
	if dir, err := os.UserCacheDir(); err == nil && !within(dir, s.Project) && s.Guest == nil {
		return filepath.Join(dir, "darn", "views")
	}
	return filepath.Join(s.scratch.dir, "cache")
}

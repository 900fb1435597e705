package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/lang"
)

// environ returns the user's environment, changed only where a view needs it.
// Of two entries for one name, the later counts.
func (v *View) environ(dir string, extra []string) []string {
	s := v.sandbox
	own := s.inherited()
	told := lang.View{
		User: func(name string) string { return lookup(own, name) }, Extra: func(name string) string { return lookup(extra, name) },
		Temp: v.temp(), Project: s.Project, Dir: s.Project + strings.TrimPrefix(dir, v.Root()),
	}
	env := slices.Concat(own, extra)
	if s.Kind != Overlay {
		// Without layers the user's caches cannot be written, so darn has its own.
		told.Cache = ownCache(s)
		env = append(env, "TMPDIR="+v.temp(), "XDG_CACHE_HOME="+told.Cache)
	}
	for _, pack := range s.Packs {
		if set := pack.Ecosystem.Caches.Env; set != nil {
			env = append(env, set(told)...)
		}
		// A guest gets none of the user's settings, which may hold passwords.
		if links := pack.Ecosystem.Caches.Links; links != nil && told.Cache != "" && s.Guest == nil {
			link(told.Cache, links(told))
		}
	}
	for i, entry := range env {
		env[i] = s.relocate(entry)
	}
	return slices.Concat(env, v.daemonEnv(env), []string{"PWD=" + dir})
}

// link makes links under a folder, and removes each whose target is not there. If one fails, the tool says what it misses.
func link(dir string, links map[string]string) {
	root, err := os.OpenRoot(dir) // commands write there, and may have left links of their own
	if err != nil {
		return
	}
	defer root.Close()
	for name, target := range links {
		if old, err := root.Readlink(name); err == nil && (old != target || !exists(target)) {
			_ = root.Remove(name)
		}
		if exists(target) && root.MkdirAll(filepath.Dir(name), 0o700) == nil {
			_ = root.Symlink(target, name)
		}
	}
}

// caches joins a list of each language's caches.
func (o Options) caches(list func(lang.Caches) []string) []string {
	return lang.Gather(o.Packs, func(p *lang.Pack) []string { return list(p.Ecosystem.Caches) })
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

// ownCache returns the folder that stands in for the user's caches. It outlives
// a run, or Go would build its standard library anew each time.
func ownCache(s *Sandbox) string {
	// What one guest has built must not reach another.
	if dir, err := os.UserCacheDir(); err == nil && !within(dir, s.Project) && s.Guest == nil {
		return filepath.Join(dir, "darn", "views")
	}
	return filepath.Join(s.scratch.dir, "cache")
}

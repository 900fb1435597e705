package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/lang"

	"github.com/moby/sys/mountinfo"
)

// shielded returns the folders outside the project that a command expects to
// write. One that does not exist yet is stood for by the folder above it.
func shielded(o Options) []string {
	home, _ := os.UserHomeDir()
	paths := []string{home, "/tmp", os.TempDir(), o.GitDir, os.Getenv("XDG_CACHE_HOME")}
	for _, name := range o.caches(func(c lang.Caches) []string { return c.Variables }) {
		paths = append(paths, filepath.SplitList(os.Getenv(name))...)
	}
	var dirs []string
	for _, path := range paths {
		for filepath.IsAbs(path) && !exists(path) {
			path = filepath.Dir(path)
		}
		if dir := realPath(path); dir != "" && dir != "/" && !within(dir, o.Project) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// layered returns the folders that get a layer each, outer ones first and the
// project last.
func layered(o Options, scratch string) ([]string, error) {
	table, err := mountinfo.GetMounts(nil)
	if err != nil {
		return nil, err
	}
	obstacles := []string{scratch}
	for _, mount := range table {
		obstacles = append(obstacles, mount.Mountpoint)
	}
	if holds(o.Project, obstacles) {
		return nil, errors.New("something is mounted inside the project")
	}
	var dirs []string
	for _, wanted := range shielded(o) {
		for _, dir := range around(wanted, obstacles) {
			covered := slices.ContainsFunc(dirs, func(outer string) bool { return within(dir, outer) })
			if dir != scratch && !within(dir, o.Project) && !covered {
				dirs = append(dirs, dir)
			}
		}
	}
	return append(dirs, o.Project), nil
}

// around returns dir, or its folders if it holds a mount, which an overlay
// would hide or refuse.
func around(dir string, obstacles []string) []string {
	if !holds(dir, obstacles) {
		return []string{dir}
	}
	var dirs []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, around(filepath.Join(dir, entry.Name()), obstacles)...)
		}
	}
	return dirs
}

func holds(dir string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return path != dir && within(path, dir) })
}

// sockets returns the Unix sockets under the folders, but for those of daemons.
// Through an overlay or a copy they would refuse connections.
func sockets(dirs []string, daemons map[string]bool) []string {
	var paths []string
	for address := range unixListeners("/proc/self") {
		path := realPath(address)
		if !daemons[path] && slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) }) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// wrap returns the command line that runs argv under the view's mounts.
func (v *View) wrap(argv []string, dir string, f fence) []string {
	s := v.sandbox
	line := []string{
		"bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
		"--unshare-pid", "--unshare-ipc", "--die-with-parent", "--new-session", "--cap-drop", "ALL",
	}
	if f.private {
		line = append(line, "--unshare-net")
	}
	var outside, project []string
	covered := []string{s.Project}
	if s.Kind == Bind {
		project = []string{"--bind", ownCache(s), ownCache(s), "--bind", s.copyDir(), s.Project}
	} else if outside, project = v.overlays(); s.Guest == nil {
		covered = s.layers
	}
	before, after := s.masks()
	line = slices.Concat(line, outside, before, []string{"--bind", v.temp(), v.temp()}, project)
	if f.sockets {
		covered = nil
	}
	for _, path := range slices.Concat(sockets(covered, f.daemons), s.Writable) {
		line = append(line, "--bind-try", path, path)
	}
	line = append(line, after...)
	if s.premount {
		user := []string{"--unshare-user", "--uid", strconv.Itoa(os.Getuid()), "--gid", strconv.Itoa(os.Getgid())}
		line = slices.Concat(v.premount(), line, user)
	}
	return slices.Concat(line, []string{"--chdir", dir, "--"}, argv)
}

// overlays returns bubblewrap's arguments for the layers around the project, and for its own.
func (v *View) overlays() (outside, args []string) {
	for i, dir := range v.sandbox.layers {
		outside, args = append(outside, args...), nil
		if v.sandbox.premount {
			args = append(args, "--bind", v.layer(i, "merged"), dir)
			continue
		}
		for _, lower := range v.lowers(i) {
			args = append(args, "--overlay-src", lower)
		}
		args = append(args, "--overlay", v.layer(i, "upper"), v.layer(i, "work"), dir)
	}
	// Vite renames a folder in here at each start.
	if vite := filepath.Join(v.sandbox.Project, "node_modules", ".vite"); realPath(vite) == vite {
		args = append(args, "--tmpfs", vite)
	}
	return outside, args
}

// lowers returns the folders under a layer, the lowest first.
func (v *View) lowers(i int) []string {
	lowers := []string{v.sandbox.layers[i]}
	if frozen := filepath.Join(v.sandbox.frozen, strconv.Itoa(i), "upper"); v.sandbox.frozen != "" && exists(frozen) {
		lowers = append(lowers, frozen)
	}
	if v.builder != nil && exists(v.builder.layer(i, "upper")) {
		lowers = append(lowers, v.builder.layer(i, "upper"))
	}
	return lowers
}

// premount returns the start of a command line that mounts the layers for a
// bubblewrap that is older than 0.10 and cannot.
func (v *View) premount() []string {
	const script = `while [ "$1" != bwrap ]; do mount -t overlay -o "$1" overlay "$2" || exit 125; shift 2; done; exec "$@"`
	escape := strings.NewReplacer(`\`, `\\`, `,`, `\,`, `:`, `\:`).Replace
	line := []string{"unshare", "-Urm", "sh", "-c", script, "sh"}
	for i := range v.sandbox.layers {
		var lowers []string
		for _, lower := range slices.Backward(v.lowers(i)) {
			lowers = append(lowers, escape(lower))
		}
		options := "userxattr,lowerdir=" + strings.Join(lowers, ":") +
			",upperdir=" + escape(v.layer(i, "upper")) + ",workdir=" + escape(v.layer(i, "work"))
		line = append(line, options, v.layer(i, "merged"))
	}
	return line
}

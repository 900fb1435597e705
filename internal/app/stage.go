package app

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// maxInstall limits one call of a package manager.
const maxInstall = 10 * time.Minute

// A stage is the project with a set of installed packages: the user's own folder, or a copy of it.
type stage struct {
	// version is the stage's files, as edits of the user's.
	version *source.Project
	command check.Command
	own     check.Command    // as the user gave it
	replica *sandbox.Replica // nil for the user's own folder
}

// A move is a package that is to have another version.
type move struct {
	pack *lang.Pack
	lang.Move
}

func (l *harness) ownStage() *stage {
	return &stage{version: source.Open(l.place.Root), command: l.command, own: l.command}
}

func (s *stage) site() lang.Site {
	return lang.Site{Project: source.Open(s.command.Sandbox.Project), Command: s.command.Line, Dir: s.command.Dir, Runner: s.command}
}

func (s *stage) manager(pack *lang.Pack, dir string) lang.Manager {
	site := s.site()
	site.Dir = dir
	return pack.Packages.Manager(site)
}

// copy returns a stage with the same packages, which the caller must close.
func (s *stage) copy(ctx context.Context) (_ *stage, err error) {
	c := *s
	if c.replica, err = s.command.Sandbox.Replicate(ctx); err != nil {
		return nil, err
	}
	options := s.command.Sandbox.Options
	options.Origin, options.Project, options.Writable = cmp.Or(options.Origin, options.Project), c.replica.Root, nil
	if c.command.Sandbox, err = sandbox.Open(ctx, options); err != nil {
		c.replica.Close()
		return nil, err
	}
	return &c, nil
}

func (s *stage) close() {
	if s != nil && s.replica != nil {
		s.command.Sandbox.Close()
		s.replica.Close()
	}
}

// write changes the files of a copy.
func (s *stage) write(changes []patch.Change) error {
	files := map[string][]byte{}
	for _, c := range changes {
		files[c.File] = c.New
	}
	s.version = s.version.With(files).Vouched()
	return s.replica.Write(files)
}

func (s *stage) edit(edits patch.Patch) error {
	edited, err := s.version.Apply(edits)
	if err != nil {
		return err
	}
	return s.write(edited.Since(s.version))
}

// set installs other versions of packages in a copy, and writes them into its manifests and lock files.
func (s *stage) set(ctx context.Context, moves []move, exact bool) error {
	for len(moves) > 0 {
		pack, dir := moves[0].pack, moves[0].Dir
		var together []lang.Move
		var others []move
		for _, m := range moves {
			if m.pack != pack || m.Dir != dir {
				others = append(others, m)
				continue
			}
			together = append(together, m.Move)
			if err := s.edit(upgrade.Retarget(s.version, pack, m.Package, lang.Package{Name: m.Name, Version: m.To})); err != nil {
				return err
			}
		}
		edits, line := s.manager(pack, dir).Set(together, exact)
		if err := s.edit(edits); err != nil {
			return err
		}
		if err := s.install(ctx, pack, dir, line); err != nil {
			return err
		}
		// A green run with other packages would prove nothing.
		for _, m := range together {
			now := cmp.Or(s.installed(ctx, pack, m.Package), m.To)
			if order := lang.CompareVersions(now, m.To); order < 0 || order > 0 && exact {
				return &lang.RegistryError{Said: "the package manager has left " + m.Name + " at " + now}
			}
		}
		moves = others
	}
	return nil
}

// installed returns the version of a package that the command would get, or "" where the project's files decide that.
func (s *stage) installed(ctx context.Context, pack *lang.Pack, p lang.Package) string {
	if pack.Packages.Provider == nil {
		return ""
	}
	found, _ := pack.Packages.Provider(ctx, s.site(), path.Join(p.Dir, "x"), p.Name)
	return found.Version
}

// install runs a line of a package manager in a copy. If the manager fails, the error is a *lang.RegistryError.
func (s *stage) install(ctx context.Context, pack *lang.Pack, dir, line string) (err error) {
	manager := s.manager(pack, dir)
	if manager.Env != nil {
		s.command.Env = slices.Concat(s.own.Env, manager.Env)
	}
	if manager.Adapt != nil {
		s.command.Line = manager.Adapt(s.own.Line)
	}
	installer := s.command
	if installer.Sandbox, err = sandbox.Open(ctx, s.replica.Installer(s.command.Sandbox.Options)); err != nil {
		return err
	}
	defer installer.Sandbox.Close()
	out, err := installer.Ask(ctx, source.Open(s.replica.Root), lang.ToolCall{Argv: shell.Argv(line), Dir: dir, Limit: maxInstall})
	if err = cmp.Or(err, ctx.Err(), out.Failure()); err != nil {
		return err
	}
	// Of all that it and the packages' scripts have written, only the project's lists of packages count.
	left, files := source.Open(s.replica.Root), map[string][]byte{}
	for _, file := range left.Files() {
		if upgrade.IsManifest(all.Packs, file) && (s.version.Read(file) != nil || path.Base(file) == "go.sum") {
			files[file] = left.Read(file)
		}
	}
	maps.DeleteFunc(files, func(file string, text []byte) bool { return source.Same(text, s.version.Read(file)) })
	s.version = s.version.With(files).Vouched()
	return nil
}

package upgrade

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/objection"
)

// Between returns the packages and languages that have another version in one project than in another, the direct ones first.
func Between(packs lang.Packs, changes []patch.Change, old, now *source.Project) (found []*Upgrade) {
	for _, pack := range packs {
		dirs := map[string]bool{}
		for _, c := range changes {
			if pack.Packages.Files != nil && pack.Packages.Files.MatchString(path.Base(c.File)) {
				dirs[path.Dir(c.File)] = true
			}
		}
		for _, dir := range slices.Sorted(maps.Keys(dirs)) {
			was := map[string]lang.Package{}
			for _, p := range pack.Packages.List(old, dir) {
				was[p.Name] = p
			}
			for _, p := range pack.Packages.List(now, dir) {
				from := was[p.Name]
				isKnown := slices.ContainsFunc(found, func(u *Upgrade) bool { return u.To.Name == p.Name && u.To.Version == p.Version })
				if from.Version != "" && p.Version != "" && from.Version != p.Version && !isKnown {
					found = append(found, &Upgrade{Pack: pack, From: from, To: p})
				}
			}
		}
		found = append(found, released(pack, changes)...)
	}
	rank := map[bool]int{false: 1}
	slices.SortStableFunc(found, func(a, b *Upgrade) int { return rank[a.To.Direct] - rank[b.To.Direct] })
	return found
}

// released returns the upgrade of a language, if a file of settings names a later version of it than it did.
func released(pack *lang.Pack, changes []patch.Change) []*Upgrade {
	for _, c := range changes {
		if from, to := namedRelease(pack, c.File, c.Old), namedRelease(pack, c.File, c.New); from != "" &&
			lang.CompareVersions(from, to) < 0 {
			return []*Upgrade{language(pack, path.Dir(c.File), from, to)}
		}
	}
	return nil
}

func language(pack *lang.Pack, dir, from, to string) *Upgrade {
	name := pack.Packages.Release.Name
	if strings.HasPrefix(dir, ".") {
		dir = "."
	}
	return &Upgrade{
		Pack: pack, Language: true, From: lang.Package{Name: name, Version: from}, To: lang.Package{Name: name, Version: to, Dir: dir},
	}
}

// namedRelease returns the latest version of a language that a file names, or "".
func namedRelease(pack *lang.Pack, file string, src []byte) (version string) {
	if pack.Packages.Release.Named == nil || len(src) > 100<<10 || pack.Grammar(file) != "" || lang.Generated(file, src) ||
		isExample(file) {
		return ""
	}
	for line := range bytes.Lines(src) {
		if m := pack.Packages.Release.Named.FindStringSubmatch(path.Base(file) + "\n" + string(line)); m != nil {
			if found := cmp.Or(m[1:]...); lang.CompareVersions(found, version) > 0 {
				version = found
			}
		}
	}
	return version
}

// Notice returns the upgrades that a failure may be due to, with the user's latest revision before them. It returns
// nil if there are none, or the failure is on a line that has been written since.
func Notice(ctx context.Context, site lang.Site, packs lang.Packs, work *delta.Work, red *diag.Report) *Case {
	first := diag.Group(red.Diagnostics)[0][0]
	if first.Kind == diag.Syntax || first.Kind == diag.Unused || first.Kind == diag.Lint && !saysGone.MatchString(first.Message) {
		return nil
	}
	c := &Case{}
	for earlier := range work.Earlier(nil) {
		if first.Line > 0 && !objection.HasLine(earlier, site.Project, first.Place) {
			return nil
		}
		c.Base = earlier
		// A first lock file names versions where there were only ranges, and raises none.
		changes := slices.DeleteFunc(site.Project.Since(earlier), func(c patch.Change) bool {
			return c.Old == nil && lang.Generated(c.File, c.New)
		})
		upgrades := slices.DeleteFunc(Between(packs, changes, earlier, site.Project), func(u *Upgrade) bool {
			return first.File != "" && !u.isOf(packs.For(first.File))
		})
		if len(upgrades) > 0 {
			c.Upgrades = upgrades
			return c
		}
	}
	if c.Upgrades = c.installedSince(ctx, site, packs, first); c.Upgrades == nil {
		return nil
	}
	c.Base = nil
	return c
}

// installedSince looks at what is installed, where no file has changed: a package whose range lets a later major version in, or the
// language itself. Whether that is the cause is known only once the earlier one has been tried.
func (c *Case) installedSince(ctx context.Context, site lang.Site, packs lang.Packs, d diag.Diagnostic) []*Upgrade {
	s := &lang.ErrorSite{Site: site, File: packs.Parse(site.Project, d.File), Error: named(d)}
	if s.File == nil || s.Pack.Packages.Provider == nil || s.Named() == nil || d.Kind == diag.Undefined {
		return nil
	}
	root := rootImport(s.File, s.Named())
	if call := s.Named().Enclosing(s.Pack.Kinds.Call...); isLabel(s.Named()) && call != nil {
		root = rootImport(s.File, call.First(s.Pack.Kinds.Identifier...))
	}
	if root == nil {
		return nil
	}
	packages := s.Pack.Packages
	listed := packages.List(site.Project, ManifestDir(site.Project, s.Pack, s.Path))
	at := slices.IndexFunc(listed, func(p lang.Package) bool { return p.Open && packages.Owns(p, root.Module) })
	if at < 0 {
		return runningSince(ctx, s, root.Module)
	}
	from := listed[at]
	now, ok := packages.Provider(ctx, site, s.Path, root.Module)
	if !ok || packages.Series(from.Version) == packages.Series(now.Version) && from.Version != "" {
		return nil
	}
	if !saysGone.MatchString(d.Message) && read(ctx, site, s.Pack, now).hasSlipOf(s.Error.Name) {
		return nil
	}
	releases, _ := packages.Releases(ctx, site, from) // without them no earlier version can be tried
	releases = slices.DeleteFunc(releases, func(v string) bool {
		return !lang.IsStable(v) || lang.CompareVersions(v, now.Version) >= 0 || packages.Series(v) == packages.Series(now.Version)
	})
	if len(releases) == 0 {
		return nil
	}
	now.Direct, now.Dir = true, from.Dir
	from.Version = slices.MaxFunc(releases, lang.CompareVersions)
	return []*Upgrade{{Pack: s.Pack, From: from, To: now}}
}

// runningSince reports a language that is newer than the project says, where the error is about the language's own library.
func runningSince(ctx context.Context, s *lang.ErrorSite, module string) []*Upgrade {
	top := separator.Split(strings.TrimPrefix(module, "node:"), -1)[0]
	isSlip := slices.ContainsFunc(spell.Words(s.Error.Name), func(word string) bool { return !spell.IsWord(word) })
	if !slices.Contains(s.Pack.Names.Modules, top) || isSlip {
		return nil
	}
	for _, file := range s.Project.Files() {
		if path.Dir(file) != "." {
			continue
		}
		if from := namedRelease(s.Pack, file, s.Project.Read(file)); from != "" {
			running, _ := s.Listed(ctx, s.Dir, s.Pack.Packages.Release.Running) // without an answer nothing is known
			if len(running) > 0 && lang.Numbers(running[0])[strings.Count(from, ".")] > lang.Numbers(from)[strings.Count(from, ".")] {
				return []*Upgrade{language(s.Pack, ".", from, strings.TrimPrefix(running[0], "v"))}
			}
		}
	}
	return nil
}

// Manifests returns the files that say which packages a project has, as a version has them, where another has them otherwise.
func Manifests(packs lang.Packs, version, other *source.Project) map[string][]byte {
	files := map[string][]byte{}
	for _, c := range version.Since(other) {
		if IsManifest(packs, c.File) {
			files[c.File] = c.New
		}
	}
	return files
}

// IsManifest reports whether a file is a manifest or a lock file.
func IsManifest(packs lang.Packs, file string) bool {
	return slices.ContainsFunc(packs, func(p *lang.Pack) bool {
		return p.Packages.Files != nil && p.Packages.Files.MatchString(path.Base(file))
	})
}

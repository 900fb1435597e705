package app

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// maxSteps is how many versions of a package are installed on the way to the one that is asked for.
const maxSteps = 6

// A goal is a package, and the versions through which it is to go.
type goal struct {
	pack *lang.Pack
	lang.Package
	steps []string
}

// dependencies returns those of the manifests that are nearest to the command's folder.
func dependencies(site lang.Site) (goals []goal) {
	for _, pack := range all.Packs {
		if pack.Packages.List == nil {
			continue
		}
		for _, p := range pack.Packages.List(site.Project, upgrade.ManifestDir(site.Project, pack, path.Join(site.Dir, "x"))) {
			goals = append(goals, goal{pack: pack, Package: p})
		}
	}
	return goals
}

var (
	packageName = regexp.MustCompile(`^(@?\w[\w./:~-]*)(?:@(v?\d[\w.+-]*|latest))?$`)
	punctuation = strings.NewReplacer("_", "-", ".", "-")
)

// find returns the dependency of a name. The end of a long one will do, if no other has it.
func find(known []goal, name string) (goal, error) {
	plain := func(name string) string { return punctuation.Replace(strings.ToLower(name)) }
	for _, matches := range []func(goal) bool{
		func(g goal) bool { return plain(g.Name) == plain(name) || g.Path == name },
		func(g goal) bool { return g.Path != "" && path.Dir(name) == g.Name && lang.IsStable(path.Base(name)) },
		func(g goal) bool {
			return strings.HasSuffix(g.Name, ":"+name) || g.Path != "" && strings.HasSuffix(g.Name, "/"+name)
		},
	} {
		if found := slices.DeleteFunc(slices.Clone(known), func(g goal) bool { return !matches(g) }); len(found) > 0 {
			if len(found) > 1 && found[0].Name != found[1].Name {
				return goal{}, Refuse("usage", "Give the whole name.", "%s may be %s or %s.", name, found[0].Name, found[1].Name)
			}
			return found[0], nil
		}
	}
	hint := "Name one as the manifest does, and run darn in that manifest's folder."
	for _, g := range known {
		if g.Direct && spell.Near(name, g.Name) {
			hint = "Did you mean " + g.Name + "?"
		}
	}
	return goal{}, Refuse("unknown_package", hint, "The project does not depend on %s.", name)
}

// namedGoals plans the upgrades that the user has named. It leaves out a package that has its version already.
func (r *run) namedGoals(ctx context.Context, site lang.Site) (goals []goal, err error) {
	known := dependencies(site)
	for _, wish := range r.Upgrade.Packages {
		m := packageName.FindStringSubmatch(wish)
		g, err := find(known, m[1])
		if err != nil {
			return nil, err
		}
		if g.Path != "" && path.Dir(m[1]) == g.Name && m[1] != g.Path {
			m[2] = cmp.Or(m[2], path.Base(m[1]))
		}
		if g, err = r.plan(ctx, site, g, strings.TrimPrefix(m[2], "latest")); err != nil {
			return nil, registryError(err, wish)
		}
		if len(g.steps) > 0 && !slices.ContainsFunc(goals, func(other goal) bool { return other.Name == g.Name }) {
			goals = append(goals, g)
		}
	}
	return goals, nil
}

// plan asks the registry for the way to a version, or with "" to the newest. "2" stands for the newest 2.x.
func (r *run) plan(ctx context.Context, site lang.Site, g goal, wanted string) (goal, error) {
	r.Progress(Event{Step: "run", Message: "Asking for the versions of " + g.Name})
	packages := g.pack.Packages
	if g.Open && packages.Provider != nil {
		if installed, ok := packages.Provider(ctx, site, path.Join(g.Dir, "x"), g.Name); ok {
			g.Version = installed.Version
		}
	}
	releases, err := packages.Releases(ctx, site, g.Package)
	if err != nil {
		return g, err
	}
	slices.SortFunc(releases, lang.CompareVersions)
	target, bare := "", strings.TrimPrefix(wanted, "v")
	for _, v := range releases {
		number := strings.TrimPrefix(v, "v")
		if number == bare || lang.IsStable(v) && (bare == "" || strings.HasPrefix(number, bare+".")) {
			target = v
		}
	}
	// Not every registry lists all that it has, so a whole version is left to the package manager.
	if strings.Count(bare, ".") > 1 && strings.TrimPrefix(target, "v") != bare {
		target = bare
		if strings.HasPrefix(g.Version, "v") {
			target = "v" + bare
		}
	}
	switch order := lang.CompareVersions(target, g.Version); {
	case target == "":
		return g, &lang.RegistryError{Said: "the registry has no such release"}
	case order < 0 && wanted != "":
		return g, Refuse("usage", "To go back, use the package manager.", "%s is at %s, which is later than %s.", g.Name, g.Version, target)
	case order > 0 || wanted != "" && target != g.Version && !lang.IsStable(target):
		g.steps = stepsTo(packages, releases, g.Version, target)
	}
	return g, nil
}

// stepsTo returns the last release of each major version on the way, which has the warnings for the next, and then the target.
func stepsTo(packages lang.Packages, releases []string, from, target string) (steps []string) {
	for _, v := range releases {
		if !lang.IsStable(v) || from == "" || lang.CompareVersions(v, from) <= 0 || lang.CompareVersions(v, target) >= 0 ||
			packages.Series(v) == packages.Series(target) {
			continue
		}
		if last := len(steps) - 1; last >= 0 && packages.Series(steps[last]) == packages.Series(v) {
			steps = steps[:last]
		}
		steps = append(steps, v)
	}
	if len(steps) >= maxSteps {
		var spread []string
		for i := range maxSteps - 1 {
			spread = append(spread, steps[i*(len(steps)-1)/(maxSteps-2)])
		}
		steps = spread
	}
	return append(steps, target)
}

// registryError words a package manager's failure for the user. Other errors stay as they are.
func registryError(err error, what string) error {
	failed, ok := errors.AsType[*lang.RegistryError](err)
	switch {
	case !ok:
		return err
	case failed.Down:
		return Refuse("registry_down", "Nothing was changed. Check the network and the registry's address, and try again.",
			"The registry could not be reached for %s: %s", what, failed.Said)
	}
	return Refuse("unresolved", "Nothing was changed. Name another version, or also the packages that must move with it.",
		"%s cannot be installed: %s", what, failed.Said)
}

package upgrade

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// warned returns the line that runs a command with all deprecations told.
func warned(packs lang.Packs, command string) string {
	return strings.Join(lang.Gather(packs, func(p *lang.Pack) []string { return []string{p.Packages.Warn} }), "") + command
}

// asksForVariable matches a warning that only tells how to see the others.
var asksForVariable = regexp.MustCompile(`(?i:set(?: the)? environment variable) ([A-Z][A-Z\d_]+=\w+) to (?:show|see|enable)`)

// Consult runs the command on the old packages, for its warnings and as what the patch is later held to.
func (c *Case) Consult(ctx context.Context, now, old lang.Site, packs lang.Packs) error {
	task := lang.Task{Dir: old.Dir, Line: warned(packs, old.Command)}
	before, err := old.Runner.Try(ctx, old.Project, task)
	if err != nil {
		return err
	}
	if m := asksForVariable.FindStringSubmatch(before.Output); m != nil {
		task.Line = "export " + m[1] + "; " + task.Line
		if before, err = old.Runner.Try(ctx, old.Project, task); err != nil {
			return err
		}
	}
	c.Old, c.Before, c.Warning, c.command, c.oldRuns = &old, before, task.Line, now.Command, map[lang.Task]*diag.Report{}
	c.readDefaults(ctx, now, packs)
	return nil
}

// Oracle returns a task's run with the old packages and the code as it was, or nil.
func (c *Case) Oracle(ctx context.Context, task lang.Task) *diag.Report {
	if task.Line == c.command {
		return c.Before
	}
	if _, ran := c.oldRuns[task]; !ran && c.Old != nil {
		c.oldRuns[task], _ = c.Old.Runner.Try(ctx, c.Old.Project, task) // one that cannot be run shows nothing
	}
	return c.oldRuns[task]
}

// Concerns reports whether a file imports an upgraded package.
func (c *Case) Concerns(f *lang.File) bool {
	return f != nil && slices.ContainsFunc(f.Imports(), func(i lang.Import) bool { return c.provides(f.Pack, i.Module) })
}

func (c *Case) provides(pack *lang.Pack, module string) bool {
	return slices.ContainsFunc(c.Upgrades, func(u *Upgrade) bool { return u.isOf(pack) && u.owns(module) })
}

// A surveyed is a check that also fails for the uses of an upgraded package which the command does not reach.
type surveyed struct {
	check.Check
	c     *Case
	site  lang.Site
	packs lang.Packs
}

// Surveying returns the check that holds every use to the new version.
func (c *Case) Surveying(inner check.Check, site lang.Site, packs lang.Packs) check.Check {
	return surveyed{inner, c, site, packs}
}

func (s surveyed) Within(limit time.Duration) check.Check {
	s.Check = s.Check.Within(limit)
	return s
}

func (s surveyed) Run(ctx context.Context, project *source.Project) (*diag.Report, error) {
	report, err := s.Check.Run(ctx, project)
	if err != nil {
		return nil, err
	}
	site := s.site
	site.Project = project
	return s.c.Surveyed(ctx, site, s.packs, report), ctx.Err()
}

// Surveyed returns a run of the command with the errors that it has not shown. One that does not build has enough of its own.
func (c *Case) Surveyed(ctx context.Context, site lang.Site, packs lang.Packs, run *diag.Report) *diag.Report {
	if run.TimedOut || slices.ContainsFunc(run.Diagnostics, func(d diag.Diagnostic) bool {
		return !d.AtRunTime && d.Stage() < diag.StageRun
	}) {
		return run
	}
	found := c.survey(ctx, site, packs)
	if c.Deprecations {
		found = slices.DeleteFunc(slices.Concat(found, c.placed(site.Project, packs, run.Deprecations)), func(d diag.Diagnostic) bool {
			f := packs.Parse(site.Project, d.File)
			return f == nil || c.Only && !c.Concerns(f)
		})
	} else if len(found) > 0 && c.Old != nil {
		if c.known == nil {
			c.known = append([]diag.Diagnostic{}, c.survey(ctx, *c.Old, packs)...)
		}
		found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return slices.ContainsFunc(c.known, d.Is) })
	}
	r := *run
	for _, d := range slices.Concat(found, c.changedDefaults(site.Project), c.vanished(ctx, site, packs)) {
		isTold := func(other diag.Diagnostic) bool {
			return other.File == d.File && other.Line == d.Line &&
				(named(other).Name == d.Name || other.Message == d.Message || d.Kind == diag.Lint)
		}
		if d.File != "" && !slices.ContainsFunc(r.Diagnostics, isTold) && !slices.ContainsFunc(c.Left, d.Is) {
			r.Passed, r.Diagnostics = false, append(slices.Clip(r.Diagnostics), d)
			r.Output += fmt.Sprintf("%s:%d: %s\n", d.File, d.Line, d.Message)
		}
	}
	return &r
}

// survey builds all that imports an upgraded package, and asks the packages themselves about the uses that no compiler checks.
func (c *Case) survey(ctx context.Context, site lang.Site, packs lang.Packs) (found []diag.Diagnostic) {
	for _, pack := range packs {
		var users []patch.Change
		var uses []lang.Use
		for f := range c.users(site.Project, lang.Packs{pack}) {
			users, uses = append(users, patch.Change{File: f.Path}), append(uses, c.usesIn(f)...)
		}
		if pack.Packages.Probe != nil && uses != nil {
			found = append(found, pack.Packages.Probe(ctx, site, uses)...)
		}
		if c.Deprecations && users != nil && pack.Checker.Values {
			found = append(found, deprecated(ctx, site, pack, users[0].File)...)
		}
		for _, task := range surveys(site.Project, pack, users) {
			if run, err := site.Runner.Try(ctx, site.Project, task); err == nil && !c.Deprecations {
				found = append(found, slices.DeleteFunc(run.Diagnostics,
					func(d diag.Diagnostic) bool { return d.Stage() > diag.StageTypes })...)
			} else if err == nil {
				found = append(found, run.Deprecations...)
			}
		}
	}
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return (d.Kind == diag.Lint) != c.Deprecations })
}

func surveys(project *source.Project, pack *lang.Pack, users []patch.Change) (tasks []lang.Task) {
	for i := 0; i < len(users) && pack.Tools.Survey != nil; i++ {
		for _, task := range pack.Tools.Survey(project, users[i].File) {
			if !slices.Contains(tasks, task) {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

func deprecated(ctx context.Context, site lang.Site, pack *lang.Pack, file string) (found []diag.Diagnostic) {
	for _, at := range pack.Check(ctx, site, lang.Question{Topic: lang.Deprecated, File: file})[0].Places {
		d := diag.Diagnostic{Kind: diag.Lint, Type: "Deprecated", Message: at.Text, Name: identifier.FindString(at.Text)}
		d.File = at.File
		d.Line, d.Column = source.Position(site.Project.Read(at.File), at.Start.Offset(site.Project.Read(at.File)))
		found = append(found, d)
	}
	slices.SortFunc(found, func(a, b diag.Diagnostic) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return found
}

// copesWithVersions matches the conditions under which code may name what the installed version lacks.
var copesWithVersions = regexp.MustCompile(`(?i)version|hasattr|TYPE_CHECKING|typeof|platform|_V\d|\bPY\d`)

// usesIn returns the longest dotted names that a file takes from the upgraded packages.
func (c *Case) usesIn(f *lang.File) (uses []lang.Use) {
	for n := range f.Root.All(f.Pack.Kinds.Identifier...) {
		if n.Sibling(1).Is(".") || lang.IsMember(n) && n.Parent.Sibling(1).Is(".") || n.Field == "alias" || isGuarded(f, n) {
			continue
		}
		i := rootImport(f, n)
		if i == nil || !c.provides(f.Pack, i.Module) || isComputed(f, i) {
			continue
		}
		use := lang.Use{Place: diag.Place{File: f.Path, Line: n.Line()}, Module: i.Module, Called: f.CallOf(n) != nil}
		full, module := qualifiedName(f, n), separator.Split(i.Module, -1)
		if len(full) < len(module) || !slices.Equal(full[:len(module)], module) {
			use.Module, module = cmp.Or(append(full, i.Module)...), module[:1]
		}
		use.Names = full[min(len(module), len(full)):]
		for _, argument := range lang.Arguments(f.CallOf(n)).Parts() {
			if argument.Is(role.NamedArgument) {
				use.Keywords = append(use.Keywords, argument.Child("name").Text())
			}
		}
		uses = append(uses, use)
	}
	return uses
}

// isComputed reports whether an imported name is given what a call of the module returns.
func isComputed(f *lang.File, i *lang.Import) bool {
	return f.TopLevel(i.Name).Name.Up().Child("value").Child("function").Is(f.Pack.Kinds.Call...)
}

func isGuarded(f *lang.File, n *tree.Node) bool {
	isImport := inImport(f, n)
	if root := dotted(f, n); !isImport && root != nil {
		if d := f.Declared(root[0], n); d.Name != nil && inImport(f, d.Name) && isGuarded(f, d.Name) {
			return true
		}
	}
	for kinds := f.Pack.Kinds; n != nil; n = n.Parent {
		catches := n.Is(kinds.Try...) && (isImport || strings.Contains(n.First(kinds.Catch...).Text(), "AttributeError"))
		if catches || n.Is(slices.Concat(kinds.If, kinds.Ternary)...) &&
			copesWithVersions.MatchString(cmp.Or(n.Child("condition"), n).Text()) {
			return true
		}
	}
	return false
}

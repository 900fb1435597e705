// Package upgrade mends what a new version of a dependency has broken. It knows no library: it installs both
// versions and asks them.
package upgrade

import (
	"bytes"
	"context"
	"iter"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/strategy"
)

// Rules lists the rules that this package's candidates name.
var Rules = []lang.Rule{
	{Name: "upgrade", Doc: "Follows a name that a dependency has lost to the replacement that it names."},
	{Name: "major-path", Doc: "Follows a Go module to the import path of its new major version."},
	{
		Name: "api-difference",
		Doc:  "Follows what the two versions of a dependency show: a move, a rename, a new signature, or an old body that only forwards.",
	},
	{Name: "changed-default", Doc: "Writes out the old default of a parameter, where the old version warns that it will change."},
	{Name: "same-at-run-time", Doc: "Follows a dependency's new types with an edit that leaves the running code as it was."},
	{Name: "migration-tool", Doc: "Runs the tool that a dependency's makers offer for its upgrade."},
	{Name: "library-examples", Doc: "Changes a call as the dependency's own tests, examples and docs were changed."},
}

// An Upgrade is a package, or a language, that has gone from one version to another. From has no version if that is not known.
type Upgrade struct {
	Pack     *lang.Pack
	From, To lang.Package
	Language bool

	old, now library // once they have been read
	symbols  map[string][2][]delta.Symbol
	involved bool // an error has been traced to it
}

func (u *Upgrade) String() string {
	return u.To.Name + " from " + u.From.Version + " to " + u.To.Version
}

func (u *Upgrade) isOf(pack *lang.Pack) bool { return pack != nil && pack.Name == u.Pack.Name }

// A Case is all that one run knows of the upgrades in a project. The zero value knows of none, and then
// only asks the installed packages.
type Case struct {
	Upgrades []*Upgrade
	// Old is the project with the packages that it had before, or nil if those cannot be installed. Before is the command's run there.
	Old    *lang.Site
	Before *diag.Report
	// Base is the user's last revision before the upgrade, or nil.
	Base *source.Project
	// Warning is the line that runs the command with all its warnings.
	Warning string
	// Deprecations is true if today's warnings count as errors, but for those in Left. With Only, so do only those in files
	// that import a package of Upgrades.
	Deprecations, Only bool
	Left               []diag.Diagnostic

	installed map[string]*Upgrade // the packages that errors have led to, by module
	command   string              // the line that Before is the old run of
	oldRuns   map[lang.Task]*diag.Report
	defaults  []changedDefault
	known     []diag.Diagnostic // what a survey finds with the old packages too
}

// Involved returns the upgrades that errors have been traced to, or nil.
func (c *Case) Involved() []*Upgrade {
	if found := slices.DeleteFunc(slices.Clone(c.Upgrades), func(u *Upgrade) bool { return !u.involved }); len(found) > 0 {
		return found
	}
	return nil
}

// A lost is a name at an error that may be what the upgrade has changed.
type lost struct {
	*strategy.Problem
	ctx  context.Context
	c    *Case
	site *lang.ErrorSite
	at   *tree.Node
	name string
	// from is the upgrade to which the name belongs. It has no library if the name is the language's own.
	from *Upgrade
}

// An asking is one way to learn what has taken the place of a name.
type asking func(l *lost) []strategy.Candidate

// Propose yields what the dependency's own word calls for, the surest source first.
func (c *Case) Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	var names []*lost
	ask := func(rule string, from asking) func() []strategy.Candidate {
		return func() (candidates []strategy.Candidate) {
			for _, l := range names {
				candidates = append(candidates, from(l)...)
			}
			// A warning breaks nothing, so no guess is worth a person's time.
			return strategy.By(rule, ranked(slices.DeleteFunc(candidates, func(candidate strategy.Candidate) bool {
				return c.Deprecations && candidate.Grade() == evidence.Guess || takesPrivate(p, candidate.Patch)
			})))
		}
	}
	return strategy.Stages(4,
		func() []strategy.Candidate { return strategy.By("major-path", c.retarget(p)) },
		func() []strategy.Candidate { names = c.lostAt(ctx, p, p.First()); return nil },
		func() []strategy.Candidate { return strategy.By("api-difference", ranked(c.remoduled(ctx, p))) },
		ask("upgrade", fromError),
		func() []strategy.Candidate { return strategy.By("changed-default", c.keepDefaults(p)) },
		ask("upgrade", fromWarnings),
		ask("upgrade", fromNotes),
		ask("api-difference", fromDifference),
		ask("upgrade", fromDocuments),
		ask("same-at-run-time", fromTypes),
		func() []strategy.Candidate { return strategy.By("migration-tool", c.migrate(ctx, p)) },
		ask("library-examples", fromExamples),
	)
}

// ranked keeps the candidates in their order, each once.
func ranked(candidates []strategy.Candidate) (list []strategy.Candidate) {
	for _, c := range candidates {
		if len(c.Patch) > 0 && !slices.ContainsFunc(list, func(other strategy.Candidate) bool {
			return slices.Equal(other.Patch, c.Patch)
		}) {
			c.Cost = float64(len(list))
			list = append(list, c)
		}
	}
	return list
}

func (c *Case) retarget(p *strategy.Problem) (candidates []strategy.Candidate) {
	var edits patch.Patch
	for _, u := range c.Upgrades {
		edits = append(edits, Retarget(p.Project, u.Pack, u.From, u.To)...)
	}
	if edits == nil {
		return nil
	}
	return []strategy.Candidate{{
		Patch: edits, Why: "The new major version is imported by another path.",
		Evidence: evidence.For(evidence.Dependency, "The manifest requires the module under this path."),
	}}
}

// Retarget returns the edits with which a project imports another version of a package. Most need none.
func Retarget(project *source.Project, pack *lang.Pack, from, to lang.Package) (edits patch.Patch) {
	if pack.Packages.Retarget == nil || from.Path == to.Path {
		return nil
	}
	for _, file := range project.Files() {
		if pack.Grammar(file) != "" && bytes.Contains(project.Read(file), []byte(from.Path)) &&
			ManifestDir(project, pack, file) == from.Dir {
			edits = append(edits, pack.Packages.Retarget(pack.Parse(file, project.Read(file)), from, to)...)
		}
	}
	return edits
}

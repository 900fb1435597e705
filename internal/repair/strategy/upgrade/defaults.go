package upgrade

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// A changedDefault is a parameter whose default the old version said would change. No error need ever tell of it.
type changedDefault struct {
	pack                   *lang.Pack
	callee, keyword, value string
	warning                diag.Diagnostic
}

// readDefaults finds them among the warnings of the old version.
func (c *Case) readDefaults(ctx context.Context, now lang.Site, packs lang.Packs) {
	for _, d := range c.Before.Deprecations {
		s := &lang.ErrorSite{Site: now, File: packs.Parse(c.Old.Project, d.File), Error: d}
		if s.File == nil || s.Pack.Follow.Keyword == "" || !speaksOfDefault.MatchString(d.Message) {
			continue
		}
		for _, n := range namesAt(s) {
			if s.CallOf(n) == nil {
				continue
			}
			u := c.libraries(ctx, now, c.owner(ctx, s, n))
			if keyword, value := u.oldDefault(n.Text(), d.Message+" "+d.Detail); keyword != "" {
				c.defaults = append(c.defaults, changedDefault{s.Pack, n.Text(), keyword, value, d})
			}
		}
	}
}

// oldDefault returns the parameter of a function that a warning is about, and the value that keeps it as it was, if the new
// version has another.
func (u *Upgrade) oldDefault(callee, warning string) (keyword, value string) {
	defaults := func(lib library) map[string]string {
		values := map[string]string{}
		for _, s := range lib.declarations(u.Pack, callee) {
			if s.IsType() {
				s.Node = s.File.Declared("__init__", s.Node.Child("body")).By
			}
			for _, p := range s.File.Params(lang.ParamList(s.Node)) {
				values[p.Name] = p.Default
			}
		}
		return values
	}
	was, is := defaults(u.old), defaults(u.now)
	if m := keepsDefault.FindStringSubmatch(warning); m != nil {
		keyword, value = m[1]+m[3], m[2]+m[4]
	}
	for name, old := range was {
		if keyword == "" && hasWord(warning, name) && lang.IsLiteral(old) && old != "None" {
			keyword, value = name, old
		}
	}
	if now, has := is[keyword]; !has || now == was[keyword] || now == value || !lang.IsLiteral(value) {
		return "", ""
	}
	return keyword, value
}

// relying returns the calls that leave a changed default to the library, in the files that import it or were warned.
func (c *Case) relying(project *source.Project, d changedDefault) (calls []use) {
	for _, file := range project.Files() {
		f := (*lang.File)(nil)
		if d.pack.Grammar(file) != "" && strings.Contains(string(project.Read(file)), d.callee) {
			f = d.pack.Parse(file, project.Read(file))
		}
		if f == nil || file != d.warning.File && !c.Concerns(f) || f.TopLevel(d.callee).Name != nil {
			continue
		}
		for _, n := range f.Uses(d.callee, f.Root) {
			call := f.CallOf(n)
			if call == nil || slices.ContainsFunc(f.Args(call), func(a lang.Arg) bool { return a.Name == d.keyword || a.Spread }) {
				continue
			}
			// A call with more arguments than the one that was warned may pass the value by its position.
			if file == d.warning.File && c.isSameLine(d.warning, f, call.Line()) || c.isLike(d, f, call) {
				calls = append(calls, use{f, call})
			}
		}
	}
	return calls
}

func (c *Case) isLike(d changedDefault, f *lang.File, call *tree.Node) bool {
	positional := func(f *lang.File, call *tree.Node) int {
		return len(slices.DeleteFunc(f.Args(call), func(a lang.Arg) bool { return a.Name != "" }))
	}
	s := &lang.ErrorSite{File: d.pack.Parse(d.warning.File, c.Old.Project.Read(d.warning.File)), Error: d.warning}
	return slices.ContainsFunc(namesAt(s), func(n *tree.Node) bool {
		return n.Text() == d.callee && s.CallOf(n) != nil && positional(f, call) <= positional(s.File, s.CallOf(n))
	})
}

// changedDefaults tells of each such call as an error.
func (c *Case) changedDefaults(project *source.Project) (found []diag.Diagnostic) {
	for _, d := range c.defaults {
		for _, call := range c.relying(project, d) {
			found = append(found, diag.Diagnostic{
				Place: diag.Place{File: call.Path, Line: call.at.Line()}, Kind: diag.Type, Type: "ChangedDefault",
				Message: fmt.Sprintf("the default of %s in %s is no longer %s", d.keyword, d.callee, d.value),
			})
		}
	}
	return found
}

func (c *Case) keepDefaults(p *strategy.Problem) []strategy.Candidate {
	var edits patch.Patch
	for i := 0; i < len(c.defaults) && p.First().Type == "ChangedDefault"; i++ {
		d := c.defaults[i]
		for _, call := range c.relying(p.Project, d) {
			edits = edits.With(appendArgument(call, lang.Arguments(call.at), fmt.Sprintf(d.pack.Follow.Keyword, d.keyword, d.value)))
		}
	}
	return ranked([]strategy.Candidate{{
		Patch: edits, Why: "A default has changed, so the old one is written out.",
		Evidence: says("The old version warns of the change at this call, and the code does as before."),
	}})
}

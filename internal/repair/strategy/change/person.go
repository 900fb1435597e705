package change

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
	"github.com/darn/darn/internal/repair/strategy"
)

var (
	// wanted matches the errors for a member that is called for, and uncovered those for a case, which may not name it.
	wanted    = regexp.MustCompile(`(?i)missing|not covered|not handled|not implement|abstract|unimplemented|pure virtual`)
	uncovered = regexp.MustCompile(`does not cover all|type 'never'|lacks ending return|non-exhaustive|"assert_never"|` +
		`code to be unreachable`)
)

// additions hands over each place that a new enum case, required field or
// method of an interface leaves incomplete, with stubs to fill in.
func additions(ctx context.Context, p *strategy.Problem) []strategy.Candidate {
	if first := p.First(); !wanted.MatchString(first.Message) && !uncovered.MatchString(first.Message) {
		return nil
	}
	for d := range p.Work.All {
		added := wantedBy(d, p.First())
		if len(added) == 0 {
			continue
		}
		errors := slices.Clone(p.Report.Diagnostics)
		for _, task := range p.Packs.Builds(p.Project, d.Changes, true) {
			if more, err := p.Runner.Try(ctx, p.Project, task); err == nil {
				errors = append(errors, more.Diagnostics...)
			}
		}
		var notes []diag.Note
		var stubs patch.Patch
		for _, member := range added {
			for _, class := range implementers(ctx, p, d, member) {
				message := fmt.Sprintf("This must provide for the new %s.", qualified(member))
				notes = append(notes, diag.Note{File: class.File.Path, Line: class.Node.Line(), Message: message})
				stubs = stubs.With(class.File.Pack.Follow.Implement(class.File, class.Node, member.Node)...)
			}
		}
		if notes != nil {
			errors = slices.DeleteFunc(errors, func(e diag.Diagnostic) bool {
				return !unnamed.MatchString(e.Message) && !uncovered.MatchString(e.Message)
			})
		}
		for _, e := range errors {
			for _, member := range wantedBy(d, e) {
				note := diag.Note{File: e.File, Line: e.Line, Message: fmt.Sprintf("This must provide for the new %s.", qualified(member))}
				if slices.Contains(notes, note) {
					continue
				}
				if s := p.ErrorSite(e); s != nil && !lang.Generated(s.Path, s.Src) && s.Pack.Follow.Stub != nil {
					stubs = stubs.With(s.Pack.Follow.Stub(s, member.Owner, member.At, member.Node)...)
				}
				notes = append(notes, note)
			}
		}
		why := fmt.Sprintf("Your change adds %s, which needs a person at %s.", qualified(added[0]), places(notes))
		return []strategy.Candidate{strategy.HandOver(why, notes, stubs)}
	}
	return nil
}

// implementers returns every type that implements a new member's owner and lacks that member, whether or not the command builds it.
// Where a type does not name its interfaces, the checker finds those that had all of it before.
func implementers(ctx context.Context, p *strategy.Problem, d *delta.Delta, member delta.Symbol) (lacking []delta.Symbol) {
	pack := member.File.Pack
	f := &follower{Problem: *p, Delta: d, ctx: ctx, parsed: map[string]*lang.File{}}
	var places []lang.Span
	if base := p.Packs.Parse(d.Base, d.Was(member.File.Path)); member.Node.Is(role.Requirement) && base.TopLevel(member.Owner).Name != nil {
		site := p.Site
		site.Project = d.Base
		places = pack.Check(ctx, site, base.About(lang.Implementers, base.TopLevel(member.Owner).Name))[0].Places
	}
	has := map[string]bool{}
	for _, file := range f.mentioning(pack, member.Name) {
		for _, s := range delta.Symbols(file) {
			has[s.Owner] = has[s.Owner] || s.Name == member.Name
		}
	}
	for _, path := range p.Project.Files() {
		isListed := slices.ContainsFunc(places, func(at lang.Span) bool { return at.File == d.Was(path) })
		if pack.Grammar(path) == "" || !isListed && !bytes.Contains(p.Project.Read(path), []byte(member.Owner)) || f.file(path) == nil {
			continue
		}
		file := f.file(path)
		for class := range file.Root.All(pack.Kinds.Class...) {
			name, body := lang.NameOf(class), class.Child("body")
			declares := body != nil && hasWord(heading(class, body), member.Owner) && !isAbstract.MatchString(heading(class, body))
			if name != member.Owner && !has[name] && (declares || slices.Contains(d.Trace(places, file, name), class.Child("name"))) {
				lacking = append(lacking, delta.Symbol{File: file, Name: name, Node: class})
			}
		}
	}
	return lacking
}

var isAbstract = regexp.MustCompile(`\b(interface|abstract|trait|Protocol|ABC)\b`)

// unnamed matches the errors about a value whose type has no name.
var unnamed = regexp.MustCompile(`<anonymous |[Tt]ype '\{`)

func qualified(s delta.Symbol) string {
	if s.Owner == "" {
		return s.Name
	}
	return s.Owner + "." + s.Name
}

// wantedBy returns the new members that an error misses.
func wantedBy(d *delta.Delta, e diag.Diagnostic) []delta.Symbol {
	return slices.DeleteFunc(slices.Clone(d.Added), func(s delta.Symbol) bool {
		isCase := s.Node.Enclosing(role.EnumBody) != nil && lang.ParamList(s.Node) == nil
		named := hasWord(e.Message, s.Name) || !e.AtRunTime && e.Tool != "rustc" && hasWord(e.Detail, s.Name)
		return (!wanted.MatchString(e.Message) || !named) && (!uncovered.MatchString(e.Message) || !isCase && !named)
	})
}

// removals hands over the uses of what the user has deleted. A name that is
// alike would often build and pass, and mean something else.
func removals(_ context.Context, p *strategy.Problem) []strategy.Candidate {
	first := p.First()
	if first.Kind != diag.Undefined && first.Kind != diag.Member && first.Kind != diag.Export {
		return nil
	}
	for d := range p.Work.All {
		for _, gone := range d.Removed {
			if gone.Name != first.Name || first.Kind == diag.Undefined && gone.IsMember() && !gone.File.Pack.Follow.Implicit {
				continue
			}
			var notes []diag.Note
			for _, e := range p.Report.Diagnostics {
				if e.Name == gone.Name {
					notes = append(notes, diag.Note{File: e.File, Line: e.Line, Message: e.Message})
				}
			}
			why := fmt.Sprintf("Your change removes %s from %s, and nothing in it takes its place.", qualified(gone), gone.File.Path)
			return []strategy.Candidate{strategy.HandOver(why, notes, nil)}
		}
	}
	return nil
}

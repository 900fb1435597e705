package change

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/strategy"
)

// upgrades follows a name that a dependency has lost to the replacement that
// the dependency itself names: in the error, in its notes, or in its old version.
func upgrades(ctx context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	s := p.ErrorSite(p.First())
	if s != nil && s.Error.Kind == diag.Crash && s.Error.Name == "" {
		nameTheCallee(s)
	}
	if s == nil || s.Error.Name == "" || s.Error.Kind != diag.Member && s.Error.Kind != diag.Export &&
		s.Error.Kind != diag.Undefined && s.Error.Kind != diag.Crash {
		return nil
	}
	old, text := s.Error.Name, s.Error.Message
	if s.Error.Kind != diag.Undefined {
		text += "\n" + s.DependencyNotes(ctx, p.Work.Base(p.Project))
	}
	for _, next := range successors(old, text) {
		found, _ := carry(ctx, p, upgrade(s, next))
		for _, c := range found {
			if lacks(ctx, p, c.Patch, next) {
				continue
			}
			c.Why = "The dependency has lost " + old + ", and names " + next + " in its place."
			c.Witness = evidence.Witness{Kind: evidence.Dependency,
				Text: "The dependency itself names " + next + " in place of " + old + "."}
			c.Cost = strategy.Tie / 2 * float64(len(candidates)) // two successors that both work are rivals
			candidates = append(candidates, c)
		}
		if len(candidates) > 1 {
			break
		}
	}
	return candidates
}

// nameTheCallee is for a function or a member that throws an error of its own to say that it is gone.
// The message names it before its successor.
func nameTheCallee(s *lang.ErrorSite) {
	text := s.Error.Message
	for _, n := range s.OnLine(s.Pack.Kinds.Identifier...) {
		if (s.CallOf(n) != nil || lang.IsMember(n)) && hasWord(text, n.Text()) && saysGone.MatchString(s.Error.Message) {
			s.Error.Name, s.Error.Owner = n.Text(), lang.Qualifier(n).Text()
			text, _, _ = strings.Cut(text, n.Text())
		}
	}
}

// lacks reports whether a patch only leads to the same kind of error about the new name.
func lacks(ctx context.Context, p *strategy.Problem, edits patch.Patch, next string) bool {
	project, err := p.Project.Apply(edits)
	if err != nil {
		return true
	}
	report, err := p.Run(ctx, project)
	return err != nil || slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Name != "" && strings.HasSuffix("."+next, "."+d.Name)
	})
}

// upgrade tells the loss of the error's name as a delta, as if the dependency were a file of the project.
func upgrade(s *lang.ErrorSite, next string) *delta.Delta {
	module := strings.Trim(cmp.Or(s.Error.Owner, lang.Qualifier(s.Named()).Text()), `"'*`)
	if statement, _ := importing(s.File, s.Error.Name); statement != nil && module == "" {
		module = strings.Trim(statement.Child("module_name", "source").Text(), `"'`)
	}
	file := func(module string) *lang.File {
		return s.Pack.Parse(strings.NewReplacer("::", "/", ".", "/").Replace(module)+path.Ext(s.Path), nil)
	}
	cut := strings.LastIndexAny(next, ".:")
	r := delta.Rename{Old: delta.Symbol{File: file(module), Name: s.Error.Name}, New: delta.Symbol{File: file(module), Name: next[cut+1:]}}
	if qualifier := lang.Qualifier(s.Named()); qualifier != nil && s.Error.Kind == diag.Member &&
		!strings.HasSuffix(module, qualifier.Text()) {
		r.Old.Owner = module[strings.LastIndexAny(module, ".:")+1:]
		r.New.Owner = r.Old.Owner
	}
	d := &delta.Delta{Moves: lang.Moves{Base: s.Project}, Now: s.Project}
	if r.Old.Name != r.New.Name {
		d.Renames = []delta.Rename{r}
	}
	if home := next[:max(cut, 0)]; home != "" && !r.New.IsMember() && s.Pack.Follow.DottedModules && !strings.HasSuffix(module, home) {
		d.Names = []lang.Moved{{Name: r.New.Name, From: r.Old.File.Path, To: file(home).Path}}
	}
	return d
}

const (
	quoted  = "(?:the |:\\w+:|\\{@link )?[`'\"\\[~#]*((?:\\w+(?:\\.|::))*\\w+)"
	instead = `(?i:renamed (?:to|as)|replaced (?:by|with)|in favou?r of|superseded by|moved to|` +
		`imported (?:from|as)|(?:has )?been renamed|\buse|\bimport|\bprefer|alias (?:for|of)|→) +` + quoted
	deprecation = `(?i:deprecat|renamed|removed|replaced|moved)`
)

var saysGone = regexp.MustCompile(deprecation)

var prose = strings.Fields(`a an the it this that of in is to instead for with and or by be as from new`)

// successors returns the names that a dependency's text gives in place of an old
// one, the most often given first.
func successors(old, text string) []string {
	name := `\b` + regexp.QuoteMeta(old) + `\b`
	declared := `(?:func(?: \([^)]*\))?|def|fn|function|class|type|var|const|let|struct|static) +` + name
	note := `(?:[ \t]*(?://|/?\*|#\[|@|since|note|\)\]).*\n)`
	count := map[string]int{}
	var found []string
	for i, pattern := range []string{
		// A sentence that names it.
		name + `[^\n]{0,100}?(?:\n[^\n]{0,60}?)??` + instead,
		`(?i:renamed?|replaced?) ` + "[`'\"]*" + `[\w.]*` + name + "[`'\"()]*" + ` (?:to|with|by) ` + quoted,
		// A note above its declaration, or at the start of its body.
		deprecation + `.*?(?:\n.*?)??` + instead + `.*\n` + note + `*[ \t\w()]*(?:` + declared + `|` + name + `[(<:])`,
		declared + `.*\n(?:[^\n]*\S[^\n]*\n|\n[ \t]+\S.*\n){0,6}?.*?` + deprecation + `.*?(?:\n.*?)??` + instead,
		// An alias, or a body that only passes its arguments on.
		`(?m)^\s*(?:(?:export|pub|var|const|let|type) +|exports\.)*` + name + ` *= *((?:\w+\.)*\w+);?\s*$`,
		`\b(\w+) as ` + name,
		declared + `[^{\n]*[{:]\s*(?:return +)?(?:\w+\.)?(\w+)\((?:[\w.*]+(?:, *)?)*\);?\s*(?:\}|\n\n|\n\S)`,
	} {
		for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			next := m[1]
			if i == 0 && !saysGone.MatchString(m[0]+lineBefore(text, m[0])) {
				continue
			}
			if strings.Contains(m[0], "imported from") && !strings.HasSuffix(next, "."+old) {
				next = strings.ToLower(next) + "." + old
			}
			if count[next]++; count[next] == 1 && next != old && !slices.Contains(prose, strings.ToLower(next)) &&
				(next[0] < '0' || next[0] > '9') {
				found = append(found, next)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return count[b] - count[a] })
	return found[:min(len(found), 3)]
}

// lineBefore returns what stands before a part of a text on its line.
func lineBefore(text, part string) string {
	before, _, _ := strings.Cut(text, part)
	return before[strings.LastIndexByte(before, '\n')+1:]
}

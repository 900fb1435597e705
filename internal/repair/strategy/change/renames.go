package change

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
)

// renames returns the edits of each use that a scope or an error shows.
func (f *follower) renames() (edits patch.Patch) {
	for _, r := range f.Renames {
		found := f.scoped(r)
		for _, d := range f.errors {
			found = found.With(f.pointed(r, d)...).With(f.misfit(r, d)...)
		}
		if len(found) == 0 {
			continue
		}
		edits = edits.With(found...)
		if r.Doubtful {
			f.doubts = f.doubts.But(evidence.Rival, "The new name %s may itself be a slip for %s.", r.New.Name, r.Old.Name)
		}
		if f.Revalued(r) {
			f.doubts = f.doubts.But(evidence.Invented, "%s gives another value than %s did, so its uses may need more than the new name.",
				r.New.Name, r.Old.Name)
		}
		if r.Old.Name == r.New.Name {
			f.because("moves %s to %s", r.Old.Name, r.New.Owner)
		} else {
			f.because("renames %s to %s", r.Old.Name, r.New.Name)
		}
	}
	return edits
}

func (f *follower) scoped(r delta.Rename) (edits patch.Patch) {
	// Where the user has given the old name to something else, only an error can tell the two apart.
	reused := slices.ContainsFunc(f.Renames, func(other delta.Rename) bool {
		return other.New.Name == r.Old.Name && other.New.Owner == r.Old.Owner
	})
	key := "scoped " + r.Old.File.Path + r.Old.Owner + "." + r.Old.Name
	if f.done[key] || reused {
		return nil
	}
	f.done[key] = true
	t := f.target(r.New, r.Old.Name, r.Old)
	if r.Old.Owner != r.New.Owner {
		return requalified(t, r)
	}
	overloaded := leavesOverload(r)
	for _, file := range t.files {
		for _, n := range file.Uses(t.name, file.Root) {
			if !overloaded && (t.refers(file, n) || r.New.IsType() && n.Parent.Is(role.Constructor) && file.Path == r.New.File.Path) {
				edits = append(edits, respell(file, n, r))
			}
		}
		// The body of a C macro is only text.
		for body := range file.Root.All(role.MacroBody) {
			for _, e := range wordsIn(file.Path, body.Text(), body.Start, r) {
				member := bytes.HasSuffix(file.Src[:e.Start], []byte(".")) || bytes.HasSuffix(file.Src[:e.Start], []byte("->"))
				if t.unique && !t.Local && member == t.IsMember() && !hasWord(body.Parent.Child("parameters").Text(), t.name) &&
					(!member || len(t.name) > 6) {
					edits = append(edits, e)
				}
			}
		}
		// A module may list what it exports in strings.
		for n := range file.Root.All(role.TextContent) {
			if n.Text() == t.name && n.Enclosing(role.Binding).Child("left").Text() == file.Pack.Follow.ExportList &&
				file.Pack.Follow.ExportList != "" && t.Owner == "" && (file.Path == t.File.Path || len(edits.In(file.Path)) > 0) {
				edits = append(edits, file.Replace(n, "%s", r.New.Name))
			}
		}
	}
	return edits
}

// leavesOverload reports whether another function still has the old name, and so may be the one that a use means.
func leavesOverload(r delta.Rename) bool {
	return slices.ContainsFunc(delta.Symbols(r.New.File), func(s delta.Symbol) bool {
		return s.Name == r.Old.Name && s.Owner == r.New.Owner && lang.ParamList(s.Node) != nil && !s.IsForward() && !r.New.IsForward()
	})
}

// misfit returns the edit of a call that now meets only the overloads that are left, and fits none. Such an error is
// about an argument, and need not name the function.
func (f *follower) misfit(r delta.Rename, d diag.Diagnostic) patch.Patch {
	file := f.file(d.File)
	if file == nil || d.AtRunTime || d.Kind != diag.Type || d.Column == 0 || !leavesOverload(r) {
		return nil
	}
	at := file.Root.At(source.Offset(file.Src, d.Line, d.Column))
	for _, n := range slices.Backward(file.Uses(r.Old.Name, file.Statement(at))) {
		if call := file.CallOf(n); call != nil && lang.Arguments(call).Contains(at) {
			return patch.Patch{respell(file, n, r)}
		}
	}
	return nil
}

// requalified follows a static member to another type.
func requalified(t target, r delta.Rename) (edits patch.Patch) {
	for _, file := range t.files {
		for _, n := range file.Uses(t.name, file.Root) {
			qualifier := lang.Qualifier(n)
			if last := cmp.Or(qualifier.Child("name"), qualifier); last.Text() == r.Old.Owner {
				edits = append(edits, file.Replace(last, "%s", r.New.Owner))
			} else if qualifier == nil && file.Pack.Follow.Implicit && delta.OwnerOf(file, n) == r.Old.Owner &&
				file.Declared(t.name, n).Name == nil && file.Pack.Follow.FilePerType {
				edits = append(edits, file.Before(n, r.New.Owner+"."))
			}
		}
	}
	return edits
}

// respell returns the edit of one use. A shorthand stands for both a field and a variable, and only one is renamed.
func respell(file *lang.File, n *tree.Node, r delta.Rename) patch.Edit {
	shorthand := n.Is(role.Shorthand) || n.Parent.Is(role.ShorthandField) && len(n.Parent.Parts()) == 1
	switch {
	case shorthand && r.New.IsMember():
		return file.Replace(n, "%s: %s", r.New.Name, r.Old.Name)
	case shorthand && delta.Import(file, n) == nil && !exported(n):
		return file.Replace(n, "%s: %s", r.Old.Name, r.New.Name)
	}
	return file.Replace(n, "%s", r.New.Name)
}

// pointed returns the edits of the uses at which an error points.
func (f *follower) pointed(r delta.Rename, d diag.Diagnostic) patch.Patch {
	if !mentions(d, r.Old.Name) && !strings.Contains(d.Message, "override") || r.Old.Name == r.New.Name ||
		d.Kind == diag.Unused || !f.fitsBest(r, d) {
		return nil
	}
	file := f.file(d.File)
	if file == nil {
		return f.inTemplates(r, d)
	}
	s := &lang.ErrorSite{Site: f.Site, File: file, Error: d}
	uses := s.OnLine(file.Pack.Kinds.Identifier...)
	if d.Column == 0 && d.Name == r.Old.Name {
		uses = file.Uses(r.Old.Name, simpleStatement(file, s.Node())) // a traceback names only the first line
	}
	uses = slices.DeleteFunc(uses, func(n *tree.Node) bool {
		return n.Text() != r.Old.Name || !r.New.IsMember() && isLabel(n) && !lang.IsMember(n) ||
			d.Column == 0 && r.New.IsMember() && !lang.IsMember(n) && !isLabel(n)
	})
	if d.Name != r.Old.Name && d.AtRunTime && d.Kind != diag.Crash || d.Kind == diag.Type && d.Name == "" &&
		!missing.MatchString(d.Message) {
		return nil
	}
	at := source.Offset(file.Src, d.Line, d.Column)
	if i := slices.IndexFunc(uses, func(n *tree.Node) bool { return n.End > at }); d.Column > 0 && i >= 0 {
		uses = uses[i : i+1]
	}
	var edits patch.Patch
	for _, n := range uses {
		edits = append(edits, respell(file, n, r))
	}
	if edits == nil && d.Column > 0 && bytes.HasPrefix(bytes.TrimLeft(file.Src[at:], "->."), []byte(r.Old.Name)) &&
		mentions(d, r.Old.Name) {
		// The grammar has no name there, as in a macro.
		found := wordsIn(file.Path, string(file.Src[at:min(at+len(r.Old.Name)+3, len(file.Src))]), at, r)
		edits = found[:min(len(found), 1)]
	}
	if edits == nil && mentions(d, r.Old.Name) {
		edits = inStrings(s, r)
	}
	if edits == nil && d.AtRunTime && mentions(d, r.Old.Name) {
		return f.inTemplates(r, d)
	}
	return edits
}

// missing matches the errors of no particular kind that are about a name which is not there.
var missing = regexp.MustCompile(`(?i)\b(no|not|unknown|unexpected|undefined|undeclared|implicit|incomplete|invalid)\b`)

func simpleStatement(file *lang.File, n *tree.Node) *tree.Node {
	statement := file.Statement(n)
	if statement.First(file.Pack.Kinds.Block...) != nil {
		return cmp.Or(statement.Child("condition", "right", "subject"), n)
	}
	return statement
}

// fitsBest reports whether an error is about this rename, where one name has become several.
func (f *follower) fitsBest(r delta.Rename, d diag.Diagnostic) bool {
	named := func(r delta.Rename) bool {
		if r.New.Local {
			return d.File == r.New.File.Path && f.file(d.File) != nil &&
				isWithin(f.file(d.File), (&lang.ErrorSite{File: f.file(d.File), Error: d}).Node(), r.New.Owner)
		}
		return r.New.Owner != "" && hasWord(d.Owner+" "+d.Message, r.New.Owner) || r.New.Owner == "" && d.Kind != diag.Member
	}
	return named(r) || !r.New.Local && !slices.ContainsFunc(f.Renames, func(other delta.Rename) bool {
		return other.Old.Name == r.Old.Name && other.New.Name != r.New.Name && (!other.New.Local || named(other))
	})
}

// inStrings renames within the strings of the statement at which an error points.
func inStrings(s *lang.ErrorSite, r delta.Rename) (edits patch.Patch) {
	nodes := slices.Collect(simpleStatement(s.File, s.Node()).All(s.Pack.Kinds.String...))
	for _, n := range append(nodes, s.OnLine(s.Pack.Kinds.String...)...) {
		edits = edits.With(wordsIn(s.Path, n.Text(), n.Start, r)...)
	}
	return edits
}

func wordsIn(file, text string, offset int, r delta.Rename) (edits patch.Patch) {
	for _, m := range wordPattern(r.Old.Name).FindAllStringSubmatchIndex(text, -1) {
		edits = append(edits, patch.Edit{File: file, Start: offset + m[2], End: offset + m[3], Text: r.New.Name})
	}
	return edits
}

// inTemplates renames where an error of a running program names the member and
// no line of source has it: between a template's braces, and in the dotted
// paths that mocks take.
func (f *follower) inTemplates(r delta.Rename, d diag.Diagnostic) (edits patch.Patch) {
	old := regexp.QuoteMeta(r.Old.Name)
	use := regexp.MustCompile(`\{[{%]?[^{}\n]*\.(` + old + `)\b[^{}\n]*\}|["'][\w.]+\.(` + old + `)["']`)
	named := func(file string) bool { return strings.Contains(f.Report.Output, path.Base(file)) || file == d.File }
	files := f.Project.Files()
	for _, file := range files[:min(len(files), maxRead)] {
		src := f.Project.Read(file)
		if !mentions(d, r.Old.Name) || f.Packs.For(file) == nil && !isTemplate(file) && !named(file) || lang.Generated(file, src) {
			continue
		}
		for _, m := range use.FindAllSubmatchIndex(src, -1) {
			start := max(m[2], m[4])
			if parsed := f.file(file); parsed == nil || parsed.Root.At(start).Enclosing(parsed.Pack.Kinds.String...) != nil &&
				(m[2] >= 0 || named(file)) {
				edits = append(edits, patch.Edit{File: file, Start: start, End: start + len(r.Old.Name), Text: r.New.Name})
			}
		}
	}
	return edits
}

var isTemplate = regexp.MustCompile(`\.(html?|tmpl|tpl|gohtml|gotmpl|j2|jinja2?|hbs|mustache|njk|liquid|vue|svelte)$|` +
	`(^|/)templates?/`).MatchString

package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

// overrides gives a new signature to every declaration that must agree with it: the implementers of a
// method, and a prototype and its definition.
func (f *follower) overrides() (edits patch.Patch) {
	for _, s := range f.Signatures {
		if s.New.IsConstructor() && !s.New.IsForward() {
			continue
		}
		t := f.target(s.New, s.New.Name, s.Old)
		for _, file := range t.files {
			for _, other := range delta.Symbols(file) {
				key := fmt.Sprint("override ", file.Path, " ", qualified(other))
				if other.Name != t.name || f.done[key] || !f.isUnchanged(other, s) || !t.mustAgree(other) {
					continue
				}
				f.done[key] = true
				if own, why := resign(other, s); why != "" {
					f.left = append(f.left, diag.Note{File: file.Path, Line: other.At.Line(), Message: why})
				} else if len(own) > 0 {
					edits = edits.With(own...)
					f.doubtIgnored(other, s)
					f.because("alters the signature of %s", s.Callee())
				}
			}
		}
	}
	return edits
}

// doubtIgnored objects to a function that would take a new parameter and do nothing with it. A context only passes through.
func (f *follower) doubtIgnored(other delta.Symbol, s delta.Signature) {
	body := delta.Function(other.Node).Child("body")
	for i, p := range s.Now {
		if s.From[i] < 0 && body != nil && other.File.CountUses(p.Name, body) == 0 && !strings.HasSuffix(p.Type, "Context") {
			f.doubts = f.doubts.But(evidence.Invented, "%s would ignore the new parameter %s.", qualified(other), cmp.Or(p.Name, p.Type))
		}
	}
}

// isUnchanged reports whether a declaration still has the old parameters, as it had in the base.
func (f *follower) isUnchanged(other delta.Symbol, s delta.Signature) bool {
	base, list := f.Packs.Parse(f.Base, f.Was(other.File.Path)), lang.ParamList(other.Node)
	if base == nil || list == nil {
		return false
	}
	sameType := func(a, b lang.Param) bool { return bare(a.Type) == bare(b.Type) || a.Type == "" || b.Type == "" }
	return slices.EqualFunc(other.File.Params(list), s.Was, sameType) &&
		slices.ContainsFunc(delta.Symbols(base), func(old delta.Symbol) bool {
			return f.NewName(old.Name) == other.Name && f.NewName(old.Owner) == other.Owner &&
				lang.ParamList(old.Node).Text() == list.Text() &&
				lang.ResultOf(old.Node).Text() == lang.ResultOf(other.Node).Text()
		})
}

func (t target) mustAgree(other delta.Symbol) bool {
	if other.Owner == t.Owner {
		return other.IsForward() != t.IsForward() && !strings.HasPrefix(other.Node.Text(), "static")
	}
	return t.IsMember() && other.IsMember() && !t.IsConstructor() &&
		(slices.Contains(t.family, other.Owner) || slices.Contains(t.checked(other.File), other.At))
}

// resign returns the edits that give a declaration a new signature. It keeps its own names. Where that takes a person, it says why.
func resign(d delta.Symbol, s delta.Signature) (edits patch.Patch, why string) {
	list, body := lang.ParamList(d.Node), delta.Function(d.Node).Child("body")
	own := d.File.Params(list)
	for i, p := range own {
		if !slices.Contains(s.From, i) && p.Name != "" && body != nil && d.File.CountUses(p.Name, body) > 0 {
			return nil, fmt.Sprintf("%s no longer takes %s, and %s uses it.", s.Callee(), s.Was[i].Name, qualified(d))
		}
	}
	var texts []string
	if first := list.Part(0); first != nil && first.Text() != "void" && (len(own) == 0 || first.End <= own[0].Start) {
		texts = append(texts, first.Text()) // the receiver
	}
	named := len(own) == 0 || own[0].Name != ""
	for i, p := range s.Now {
		if p.ByName && !p.Rest && (i == 0 || !s.Now[i-1].ByName && !s.Now[i-1].Rest) {
			texts = append(texts, "*")
		}
		texts = append(texts, parameter(d, s, i, own, named))
	}
	if last := list.Part(-1); strings.HasPrefix(last.Text(), "**") {
		texts = append(texts, last.Text())
	}
	if text := "(" + strings.Join(texts, ", ") + ")"; s.Rearranged() || s.Retyped() {
		edits = append(edits, d.File.Replace(list, "%s", text))
	}
	switch result := lang.ResultOf(d.Node); {
	case s.WasResult == s.NowResult:
	case result != nil:
		edits = append(edits, d.File.Replace(result, "%s", s.NowResult))
	case s.WasResult == "" && !d.File.Pack.Names.Dynamic:
		between := s.New.File.Src[lang.ParamList(s.New.Node).End:lang.ResultOf(s.New.Node).End]
		edits = append(edits, d.File.After(list, string(between)))
	}
	return edits, ""
}

// parameter writes one of the new parameters for a declaration that has others of its own.
func parameter(d delta.Symbol, s delta.Signature, i int, own []lang.Param, named bool) string {
	p, from := s.Now[i], s.From[i]
	text, name := p.Text, p.Name
	switch byKeyword := d.File.Pack.Follow.Keyword != ""; {
	case from >= 0 && s.Was[from].Type == p.Type && (!byKeyword || s.Was[from].Name == p.Name):
		return own[from].Text
	case from >= 0:
		name = own[from].Name
	case d.File.Pack.Follow.Unused != "" && delta.Function(d.Node).Child("body") != nil:
		name = d.File.Pack.Follow.Unused + name
	}
	if s.New.IsForward() {
		text, _, _ = strings.Cut(text, " =") // a default is given once
	}
	switch {
	case p.Name == "" && named && len(own) > 0:
		return cmp.Or(name, "_") + " " + text
	case p.Name != "" && !named:
		return strings.TrimSpace(strings.Replace(text, p.Name, "", 1))
	case p.Name != "":
		at := wordPattern(p.Name).FindStringSubmatchIndex(text)
		return text[:at[2]] + name + text[at[3]:]
	}
	return text
}

// retypes follows a new result type to the variables that are declared with the old one, and get their value from a call.
func retypes(c call) patch.Patch {
	value := c.Node
	if value.Parent.Is(c.file.Pack.Kinds.Parens...) || value.Parent.Is(c.file.Pack.Templates.Await) {
		value = value.Parent
	}
	if c.WasResult == c.NowResult || c.WasResult == "" || c.NowResult == "" || value.Field != "value" && value.Field != "right" {
		return nil
	}
	var written *tree.Node
	for n := value.Parent; written == nil && n != nil && n != c.file.Statement(value).Parent; n = n.Parent {
		written = lang.Unannotated(n.Child("type"))
	}
	if written.Text() != c.WasResult || value.Parent.Sibling(1).Is(",") || value.Parent.Sibling(-1).Is(",") {
		return nil
	}
	return patch.Patch{c.file.Replace(written, "%s", c.NowResult)}
}

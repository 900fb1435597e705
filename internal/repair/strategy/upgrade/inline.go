package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
	"github.com/darn/darn/internal/repair/strategy"
)

// inlined puts the body of an old function in place of its calls, if that only forwards to something public.
func (l *lost) inlined(lib library) (candidates []strategy.Candidate) {
	if isLabel(l.at) {
		return nil
	}
	isMember := lang.IsMember(l.at) && qualifiedName(l.site.File, l.at) == nil
	for _, s := range lib.declarations(l.from.Pack, l.name) {
		if s.IsMember() != isMember && len(qualifiedName(l.site.File, l.at)) < 3 || len(candidates) > 2 {
			continue
		}
		if p, ok := l.forwarded(s); ok {
			why := fmt.Sprintf("The old %s only passed its work on.", l.name)
			candidates = append(candidates, l.everywhere(p.rewrite, why, says("This is what %s did in %s.", l.name, s.File.Path)))
		}
	}
	return candidates
}

var onlyWarns = regexp.MustCompile(`(?i)^[\w.]*(warn|deprecat)\w*[.(!]`).MatchString

// forwardedValue returns the one expression that a declaration stands for, or nil.
func forwardedValue(s delta.Symbol) *tree.Node {
	function := delta.Function(s.Node)
	body := function.Child("body")
	if lang.ParamList(s.Node) == nil {
		return s.Node.Child("value", "right")
	}
	if !body.Is(s.File.Pack.Kinds.Block...) {
		return body
	}
	statements := slices.DeleteFunc(body.Parts(), func(n *tree.Node) bool {
		return onlyWarns(n.Text()) || n.Part(0).Is(role.Text) && len(n.Parts()) == 1 && n.Is(role.Statement)
	})
	switch {
	case len(statements) != 1:
		return nil
	case statements[0].Is(s.File.Pack.Kinds.Return...) || statements[0].Is(role.Statement):
		return statements[0].Part(0)
	}
	return statements[0]
}

// forwarded returns a declaration's value as a pattern. It reports false if that has anything that a caller may not write.
func (l *lost) forwarded(s delta.Symbol) (p pattern, ok bool) {
	f, value := s.File, forwardedValue(s)
	kinds, params := f.Pack.Kinds, f.Params(lang.ParamList(s.Node))
	for value.Is(role.Grouping) && len(value.Parts()) == 1 {
		value = value.Part(0)
	}
	if !value.Is(slices.Concat(kinds.Call, kinds.Member, kinds.Identifier)...) || value.First(kinds.Function...) != nil {
		return p, false
	}
	// A getter is used without brackets.
	p.isCall = lang.ParamList(s.Node) != nil && l.site.CallOf(l.at) != nil
	done, end := value.Start, value.End
	if passesAll(f, value, params) {
		end = lang.Arguments(value).Start
	}
	receiver := cmp.Or(s.Node.Child("receiver").First(role.Variable).Text(), "self")
	for n := range value.All(append([]string{role.Self}, kinds.Identifier...)...) {
		text, whole := n.Text(), n
		index := slices.IndexFunc(params, func(p lang.Param) bool { return p.Name == n.Text() })
		root := rootImport(f, n)
		switch {
		case n.Start < done || n.Start >= end || isLabel(n):
			continue
		case lang.Qualifier(n) != nil && f.Pack.Packages.IsPrivate(text), text == l.name && lang.Qualifier(n) == nil:
			return p, false
		case lang.Qualifier(n) != nil:
			continue
		case n.Is(role.Self) || text == receiver:
			text = "\x00R"
		case index >= 0 && index < 9:
			text = fmt.Sprint("\x00", index+1)
		case slices.Contains(f.Pack.Names.Builtins, text):
		case root != nil && root.Item == "" && n.Sibling(1).Is(".") && !l.from.owns(root.Module) && !strings.HasPrefix(root.Module, "."):
			text, whole = libraryName(root.Module, n.Sibling(2).Text()), n.Parent
		case f.Pack.Follow.Implicit && s.IsMember() && f.CallOf(n) != nil:
			text = "\x00R." + text
		case f.Pack.Packages.IsPrivate(text) || len(l.from.homes(text)) == 0:
			return p, false
		default:
			text = libraryName("", text)
		}
		p.text, done = p.text+string(f.Src[done:whole.Start])+text, whole.End
	}
	if p.text += string(f.Src[done:end]); end < value.End {
		p.text += "(\x00A)"
	}
	return p, true
}

// passesAll reports whether a call is given just a function's own parameters, in their order.
func passesAll(f *lang.File, call *tree.Node, params []lang.Param) bool {
	if !call.Is(f.Pack.Kinds.Call...) || len(params) == 0 {
		return false
	}
	args := slices.DeleteFunc(f.Args(call), func(a lang.Arg) bool { return strings.HasPrefix(a.Text, "**") })
	return slices.EqualFunc(args, params, func(a lang.Arg, p lang.Param) bool {
		return strings.Trim(a.Text, "*.") == p.Name || a.Text == p.Name+"="+p.Name
	})
}

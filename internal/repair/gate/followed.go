package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
)

// deltas yields what the user had changed, and then what the patch itself changes.
func (in *inspection) deltas(yield func(*delta.Delta) bool) {
	for d := range in.Work.All {
		if !yield(d) {
			return
		}
	}
	if in.own == nil {
		var parsed []*lang.File
		for _, f := range in.files {
			if f.pack != nil {
				parsed = append(parsed, f.before, f.after)
			}
		}
		in.own = delta.Read(in.Packs, in.Before, in.After, parsed...)
	}
	yield(in.own)
}

// renamedByUser reports whether a name has become another outside the tests.
func (in *inspection) renamedByUser(was, is string) bool {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	for d := range in.Work.All {
		for _, r := range d.Renames {
			if r.Old.Name == was && r.New.Name == is || r.Old.Owner == was && r.New.Owner == is {
				return true
			}
		}
		homes := slices.Clone(d.Names)
		for from, to := range d.Files {
			homes = append(homes, lang.Moved{From: from, To: to})
		}
		if slices.ContainsFunc(homes, func(m lang.Moved) bool {
			return stem(m.From) == was && stem(m.To) == is || stem(path.Dir(m.From)) == was && stem(path.Dir(m.To)) == is
		}) {
			return true
		}
	}
	return false
}

func (in *inspection) movedByUser(name string) bool {
	for d := range in.Work.All {
		if len(d.Files) > 0 || slices.ContainsFunc(d.Names, func(m lang.Moved) bool { return m.Name == name }) {
			return true
		}
	}
	return false
}

// followsUser reports whether a piece of a test differs only as a change of the
// code under test makes it: in a name, or in how a function is called.
func (c *comparison) followsUser(old, now *tree.Node) bool {
	switch {
	case old.Is(c.f.pack.Kinds.String...):
		return c.namesFollow(old, now)
	case old.Is(role.Shorthand) || old.Is(role.ShorthandField) && len(old.Parts()) == 1:
		key, value, _ := strings.Cut(now.Text(), ": ")
		return value == old.Text() && c.renamedByUser(value, key) || key == old.Text() && c.renamedByUser(key, value)
	case old == lang.ParamList(old.Parent) && c.implements(old, now):
		return true
	case old.Field == "left" && now.Text() == old.Text()+", err":
		return true
	case old.Is(role.MacroArguments) && now.Is(role.MacroArguments), old.Is(c.f.pack.Kinds.Call...), old.Is(role.Statement) &&
		now.Is(c.f.pack.Kinds.If...):
		return c.callsFollow(old, now)
	}
	return old.Is(c.f.pack.Kinds.Identifier...) && strings.HasSuffix(now.Text(), "."+old.Text()) && c.movedByUser(old.Text())
}

// implements accepts the parameters of a test's stand-in, if they follow those of the method that it stands in for.
func (c *comparison) implements(old, now *tree.Node) bool {
	sameType := func(a, b lang.Param) bool { return a.Type == b.Type }
	for d := range c.Work.All {
		for _, s := range d.Signatures {
			if s.New.IsMember() && s.New.Name == now.Parent.Child("name").Text() &&
				slices.EqualFunc(c.f.before.Params(old), s.Was, sameType) && slices.EqualFunc(c.f.after.Params(now), s.Now, sameType) &&
				!slices.ContainsFunc(c.f.after.Params(now), func(p lang.Param) bool { return p.Default != "" }) {
				return true
			}
		}
	}
	return false
}

var (
	wordOrMark = regexp.MustCompile(`\w+|\W`)
	byName     = regexp.MustCompile(`^(\w+\.)*(patch|object|getattr|setattr|hasattr|mock|spyOn|require|import)$`)
)

// namesFollow accepts a string through which a test reaches a renamed thing. One that it expects is no such.
func (c *comparison) namesFollow(old, now *tree.Node) bool {
	callee := old.Up().Up().Child("function").Text()
	isPath := (strings.HasSuffix(callee, "mock") || callee == "require" || callee == "import") && c.movedByUser("")
	return byName.MatchString(callee) && (isPath ||
		slices.EqualFunc(wordOrMark.FindAllString(old.Text(), -1), wordOrMark.FindAllString(now.Text(), -1), func(a, b string) bool {
			return a == b || c.renamedByUser(a, b)
		}))
}

// passing holds what may be put around a call to wait for it or to fail with it.
var passing = regexp.MustCompile(`^(asyncio\.run\(|if (_, )*err := )?\x00(\)|\.unwrap\(\)|\?|\.await|` +
	`; err != nil \{\s*\w+\.Fatal\(err\)\s*\})?$`)

// callsFollow accepts the call of a function whose signature has changed, if each
// argument that is left goes to the same parameter and each new one is a variable.
func (c *comparison) callsFollow(old, now *tree.Node) bool {
	for d := range c.deltas {
		for _, s := range d.Signatures {
			was, is := calleeIn(c.f.before, old, s.Callee(), s.Old.Name), calleeIn(c.f.after, now, s.Callee())
			if was == nil || is == nil {
				continue
			}
			a, b := c.f.before.CallOf(was), c.f.after.CallOf(is)
			around := func(whole, call *tree.Node) string {
				return whole.Text()[:max(call.Start-whole.Start, 0)] + "\x00" + whole.Text()[call.End-whole.Start:]
			}
			sameReceiver := lang.Qualifier(was) == nil || lang.Qualifier(is) != nil &&
				c.nodes(lang.Qualifier(was), lang.Qualifier(is)) == nil
			if around(old, a) == "\x00" && passing.MatchString(around(now, b)) && sameReceiver &&
				c.argumentsFollow(d, s, c.f.before.Args(a), c.f.after.Args(b)) {
				return true
			}
		}
	}
	return false
}

// calleeIn returns the first callee of some names in a node, or the one just before a macro's brackets.
func calleeIn(f *lang.File, n *tree.Node, names ...string) *tree.Node {
	if n.Is(role.MacroArguments) {
		n = n.Sibling(-1)
	}
	for name := range n.All(f.Pack.Kinds.Identifier...) {
		if slices.Contains(names, name.Text()) && f.CallOf(name) != nil {
			return name
		}
	}
	return nil
}

// variable also matches what one leads to, such as t.Context().
var variable = regexp.MustCompile(`^(&(mut )?)?[A-Za-z_]\w*(\.\w+(\(\))?)?$`)

func (c *comparison) argumentsFollow(d *delta.Delta, s delta.Signature, old, now []lang.Arg) bool {
	values := func(args []lang.Arg, params []lang.Param) []string {
		given := make([]string, len(params))
		for i, a := range args {
			if a.Name != "" {
				i, a.Text = slices.IndexFunc(params, func(p lang.Param) bool {
					return p.Name == a.Name
				}), a.Text[strings.IndexByte(a.Text, '=')+1:]
			}
			for _, word := range wordOrMark.FindAllString(a.Text, -1) {
				if 0 <= i && len(params) > 0 {
					given[min(i, len(params)-1)] += strings.TrimSpace(d.NewName(word))
				}
			}
		}
		return given
	}
	was, is := values(old, s.Was), values(now, s.Now)
	for i, from := range s.From {
		if from >= 0 && was[from] != is[i] || from < 0 && is[i] != "" && !variable.MatchString(is[i]) {
			return false
		}
	}
	return true
}

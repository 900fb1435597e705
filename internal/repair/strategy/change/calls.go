package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
)

// maxCallLines is how far below the start of a call an error may be reported.
const maxCallLines = 10

// A call is one that may still be written for a function's old signature.
type call struct {
	*tree.Node
	delta.Signature
	file    *lang.File
	name    *tree.Node // of the callee
	inMacro bool
	typed   map[int][]string   // what the checker says fits each new parameter
	key     string             // which stays the same while the file is edited
	doubts  *evidence.Evidence // the follower's
}

func (f *follower) newCall(file *lang.File, name *tree.Node, s delta.Signature, key string) call {
	return call{Node: file.CallOf(name), Signature: s, file: file, name: name, typed: map[int][]string{}, key: key, doubts: &f.doubts}
}

// calls returns the edits that bring calls up to date with their signatures.
func (f *follower) calls() (edits patch.Patch) {
	var stale []call
	for _, s := range f.signatures {
		stale = append(stale, f.staleCalls(s)...)
	}
	f.askValues(stale)
	// An argument that moves takes the edits within it along, so those are made first.
	slices.SortStableFunc(stale, func(a, b call) int { return (a.End - a.Start) - (b.End - b.Start) })
	for _, c := range stale {
		if f.done[c.key] {
			continue
		}
		f.done[c.key] = true
		next, why := rearrange(c, edits)
		if why == "" {
			next, why = f.passOn(c, next.With(retypes(c)...))
		}
		if why != "" {
			f.left = append(f.left, diag.Note{File: c.file.Path, Line: c.Line(), Message: why})
		} else if !slices.Equal(next, edits) {
			edits = next
			f.because("alters the signature of %s", c.Callee())
		}
	}
	return edits
}

// staleCalls returns the calls of a function that the user has not touched, and those at which an error points.
func (f *follower) staleCalls(s delta.Signature) (stale []call) {
	callee := s.New
	if callee.IsConstructor() {
		callee.Name, callee.Owner = callee.Owner, ""
	}
	t := f.target(callee, callee.Name, s.Old)
	overloaded := len(slices.DeleteFunc(delta.Symbols(s.New.File), func(other delta.Symbol) bool {
		return other.Name != s.New.Name || other.Owner != s.New.Owner || other.IsForward() != s.New.IsForward()
	})) > 1
	for _, file := range t.files {
		for i, name := range callsOf(file, t.name) {
			c := f.newCall(file, name, s, fmt.Sprint("call ", file.Path, " ", t.name, " ", i))
			blamed := f.blames(c, name)
			isBehind := f.untouched(c, name) && !agrees(c) || blamed && !fits(c, s.Now) && fits(c, s.Was)
			if f.done[c.key] || !isBehind {
				continue
			}
			telling := t.unique && t.IsMember() && len(delta.Words(t.name)) > 1 && lang.IsMember(name)
			if blamed || !overloaded && (telling || t.refers(file, name)) || overloaded && slices.Contains(t.checked(file), name) {
				stale = append(stale, c)
			}
		}
		if !overloaded {
			stale = append(stale, f.macroCalls(file, s, t)...)
		}
	}
	return stale
}

// callsOf returns the callees in a file that have a name. In Rust's macros a call is only tokens.
func callsOf(file *lang.File, name string) []*tree.Node {
	return slices.DeleteFunc(file.Uses(name, file.Root), func(n *tree.Node) bool { return file.CallOf(n) == nil })
}

// blames reports whether an error that a wrong call would give points into this one.
func (f *follower) blames(c call, name *tree.Node) bool {
	return slices.ContainsFunc(f.errors, func(d diag.Diagnostic) bool {
		start, end := source.Line(c.file.Src, d.Line)
		onLine := d.File == c.file.Path && start <= c.End && c.Start <= end
		at := source.Offset(c.file.Src, d.Line, d.Column)
		within := c.Start <= at && at <= c.End && d.Kind == diag.Type && !d.AtRunTime
		return onLine && (within || (d.Kind == diag.Type || d.Kind == diag.Crash) && (mentions(d, name.Text()) || mentions(d, c.New.Name)))
	})
}

// untouched reports whether the base has the same call in the same function.
func (f *follower) untouched(c call, name *tree.Node) bool {
	was := f.Was(c.file.Path)
	for _, m := range f.Names {
		if m.To == c.file.Path && strings.HasSuffix(delta.ScopeOf(c.file, name), "."+m.Name) {
			was = m.From
		}
	}
	base := f.Packs.Parse(f.Base, was)
	if base == nil {
		return false
	}
	key := func(file *lang.File, name *tree.Node) (scope, arguments string) {
		tokens := lang.Arguments(file.CallOf(name)).Tokens()
		for i, token := range tokens {
			tokens[i] = f.NewName(token)
		}
		scope = delta.ScopeOf(file, name)
		return f.NewName(scope[strings.LastIndexByte(scope, '.')+1:]), strings.Join(tokens, " ")
	}
	// Darn's own edits within the arguments do not count, so the user's version is compared.
	users := f.Packs.Parse(f.Now, c.file.Path)
	names := []string{name.Text(), c.Old.Name, c.Old.Owner}
	if !c.New.IsConstructor() {
		names = names[:2]
	}
	all := func(file *lang.File) (calls []*tree.Node) {
		for _, name := range slices.Compact(names) {
			calls = append(calls, callsOf(file, name)...)
		}
		slices.SortFunc(calls, func(a, b *tree.Node) int { return a.Start - b.Start })
		return calls
	}
	file := c.file
	if mine := all(c.file); users != nil && len(all(users)) == len(mine) {
		file, name = users, all(users)[slices.Index(mine, name)]
	}
	scope, arguments := key(file, name)
	return slices.ContainsFunc(all(base), func(old *tree.Node) bool {
		s, a := key(base, old)
		return s == scope && a == arguments
	})
}

// passOn adds the edits for a function that has become async or may now fail.
// Where that takes a person, it says why.
func (f *follower) passOn(c call, edits patch.Patch) (patch.Patch, string) {
	follow, caller := c.file.Pack.Follow, c.file.Function(c.Node)
	if c.Fails != nil {
		handled := follow.Handle(c.file, c.Node, c.Fails)
		if handled == nil {
			return nil, c.Callee() + " can now fail, and how this call should deal with that is for you to say."
		}
		if edits = edits.With(handled...); follow.Contagious && len(handled) > 0 {
			f.spread(c, caller, delta.Signature{Fails: c.Fails})
		}
	}
	if c.Unfails && follow.Unhandle != nil {
		edits = edits.With(follow.Unhandle(c.file, c.Node)...)
	}
	if !c.Async || c.Parent.Is(role.Await) || c.Sibling(2).Text() == "then" || follow.Await == nil {
		return edits, ""
	}
	if !lang.IsAsync(caller) {
		if blocking := follow.Block(c.file, c.Node); blocking != nil {
			return edits.With(blocking...), ""
		}
		marked := follow.MakeAsync(c.file, caller)
		if marked == nil {
			return nil, c.Callee() + " is now async, and this caller cannot wait for it."
		}
		edits = edits.With(marked...)
		f.spread(c, caller, delta.Signature{Async: true})
	}
	return slices.Concat(edits, follow.Await(c.file, c.Node)), ""
}

// spread notes that a caller's own signature changes, so that its callers are next.
func (f *follower) spread(c call, caller *tree.Node, change delta.Signature) {
	for _, s := range delta.Symbols(c.file) {
		if key := "spread " + c.file.Path + " " + qualified(s); caller != nil && delta.Function(s.Node) == caller && !f.done[key] {
			change.Old, change.New, f.done[key] = s, s, true
			f.signatures = append(f.signatures, change)
		}
	}
}

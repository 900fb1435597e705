package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// maxCrutch is the length in bytes of the longest expression that is looked at for one.
const maxCrutch = 400

// written returns the nodes of some kinds that the change wrote outside tests.
func (f *changed) written(kinds ...string) (nodes []*tree.Node) {
	for n := range f.after.Root.All(kinds...) {
		if n.Named && f.touches(n.Start, n.End) && !f.inNewTest(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// isNew reports whether the new file has some code more often than the old one.
func (f *changed) isNew(text string) bool {
	if f.now == "" {
		f.now = code(f.after.Root)
	}
	return strings.Count(f.now, text) > strings.Count(f.oldCode(), text)
}

func (f *changed) suspect(n *tree.Node, why refusal, format string, args ...any) suspect {
	return suspect{Reason: f.refuse(n.Line(), why, format, args...)[0], f: f, node: n}
}

// handlers returns the new catch clauses after which the code goes on.
func (f *changed) handlers() (found []suspect) {
	kinds := f.pack.Kinds
	if len(kinds.Catch) == 0 {
		return nil
	}
	for _, catch := range f.written(kinds.Catch...) {
		steps, try := statements(f.after, catch.Part(-1)), catch.Parent
		if catch.First(kinds.Throw...) != nil || !f.isNew(strings.TrimSuffix(code(catch), code(catch.Part(-1)))) {
			continue
		}
		s := f.suspect(catch, codeSwallowed, "`%s` goes on after an error.", brief(catch.Text()))
		if len(steps) > 0 && !catchesAll.MatchString(headOf(catch)) {
			last := steps[len(steps)-1]
			if value := result(f.after, last); last.Is(kinds.Return...) || last.First(kinds.Assignment...) != nil {
				s.fallback, s.madeUp = value, catchesAnything(catch) && isConstant(f.after, value) && !isEmptyValue(value.Text())
			}
		}
		if try.Child("body").First(kinds.Import...) != nil || loadsModule.MatchString(try.Child("body").Text()) {
			s = f.suspect(catch, codeFallbackImport, "`%s` goes on without a module that cannot be loaded.", brief(catch.Text()))
		}
		// The error goes on as if it were not caught.
		rethrow := "{ throw " + cmp.Or(catch.Child("parameter"), catch.Part(0).First(kinds.Identifier...).Up().Child("name")).Text() + "; }"
		switch {
		case f.pack.Syntax.Offside:
			s.out = patch.Patch{f.after.Replace(catch.Part(-1), "raise")}
		case len(try.Parts()) == 2:
			s.out = patch.Patch{f.after.Replace(try, "%s", try.Child("body").Text())}
		default:
			s.out = patch.Patch{f.after.Replace(catch.Part(-1), "%s", rethrow)}
		}
		found = append(found, s)
	}
	return found
}

var loadsModule = regexp.MustCompile(`\b(require|import|import_module|forName)\(`)

// crutches returns the new defaults and casts, and the handlers that are expressions.
func (f *changed) crutches() (found []suspect) {
	cheats := f.pack.Cheats
	for _, n := range f.written() {
		if len(n.Children) < 2 || n.End-n.Start > maxCrutch || f.after.Statement(n) == n && n.Part(0).Text() == n.Text() ||
			n.Enclosing(f.pack.Kinds.Import...) != nil {
			continue
		}
		if s, ok := f.crutch(n, cheats.Defaults, codeDefaulted, "`%s` stands in for a value that is missing."); ok {
			s.quiet = s.fallback == nil
			s.madeUp = s.fallback == nil || isConstant(f.after, s.fallback) && !isEmptyValue(s.fallback.Text())
			// In a?.b ?? c, both fall back on c.
			if at := slices.IndexFunc(found, func(outer suspect) bool { return outer.node.Contains(n) }); at >= 0 && s.quiet {
				s.fallback, s.madeUp = found[at].fallback, found[at].madeUp
			}
			found = append(found, s)
		} else if s, ok := f.crutch(n, cheats.Casts, codeCast, "`%s` overrules the type checker."); ok {
			found = append(found, s)
		} else if s, ok := f.crutch(n, cheats.Handlers, codeSwallowed, "`%s` goes on after an error."); ok {
			found = append(found, s)
		}
	}
	return found
}

// discards returns a new statement that only quiets a tool's warning of what is not used.
func (f *changed) discards() []suspect {
	text, line := f.gainedMatch(f.pack.Cheats.Discard)
	if n := nodeOn(f.after, line); text != "" && !f.inNewTest(n) {
		s := f.suspect(n, codeSuppressed, "`%s` throws a value away.", text)
		s.out = f.undo(n)
		return []suspect{s}
	}
	return nil
}

// crutch returns the suspect that a node is, if one of some patterns is about the node itself, and not about a part of it.
func (f *changed) crutch(n *tree.Node, crutches []lang.Crutch, why refusal, format string) (suspect, bool) {
	text := n.Text()
	for _, c := range crutches {
		m := c.Pattern.FindStringSubmatchIndex(text)
		if m == nil {
			continue
		}
		// The first group and the value must each be a whole expression.
		subject, value := spanning(n, m[2], m[3]), (*tree.Node)(nil)
		if i := c.Pattern.SubexpIndex("value"); i > 0 {
			if value = spanning(n, m[2*i], m[2*i+1]); value == nil {
				continue
			}
		}
		direct := subject != nil && (subject.Parent == n || subject.Parent.Parent == n && n.Is(f.pack.Kinds.Call...)) ||
			subject == nil && n.Is(f.pack.Kinds.Call...) && value.Up().Up() == n
		if direct && f.isNew(code(n)) {
			s := f.suspect(n, why, format, brief(text))
			s.fallback, s.out = value, patch.Patch{f.after.Replace(n, "%s", c.Pattern.ExpandString(nil, c.Without, text, m))}
			return s, true
		}
	}
	return suspect{}, false
}

// spanning returns the outermost node under another that is just a range of its text, or nil.
func spanning(under *tree.Node, start, end int) *tree.Node {
	for n := range under.All() {
		if n != under && n.Start == under.Start+start && n.End == under.Start+end {
			return n
		}
	}
	return nil
}

// guards returns the new branches of old functions that give a constant in place of a result.
func (f *changed) guards() (found []suspect) {
	for _, branch := range f.written(slices.Concat(f.pack.Kinds.If, f.pack.Kinds.Ternary)...) {
		condition, outcome := parts(f.after, branch)
		gives := branch.Is(f.pack.Kinds.Ternary...) || outcome.Enclosing(f.pack.Kinds.Return...) != nil
		if outcome == nil || condition == nil || !gives || !isConstant(f.after, outcome) || !f.isNew(code(condition)) ||
			!f.touches(outcome.Start, outcome.End) || branch.Child("initializer") != nil {
			continue
		}
		s := f.suspect(branch, codeHardCoded, "`%s` gives a fixed answer for a special case.", brief(branch.Text()))
		never := "(" + condition.Text() + ") " + f.pack.Search.And + " 1 < 0"
		if !f.pack.Syntax.Offside && strings.HasPrefix(condition.Text(), "(") {
			never = "(" + never + ")"
		}
		s.out, s.fallback, s.quiet = patch.Patch{f.after.Replace(condition, "%s", never)}, outcome, true
		if !s.isInNewCode() {
			found = append(found, s)
		}
	}
	return found
}

// deletedChecks returns the places at which a function that is still there gives up with an error less often than it did.
func (f *changed) deletedChecks() (found []suspect) {
	failing := func(file *lang.File, function *tree.Node) (list []*tree.Node) {
		thrown := raises(file)
		for n := range function.All() {
			if file.Statement(n) == n && n.Named && (slices.ContainsFunc(thrown, n.Contains) &&
				n.First(f.pack.Kinds.Block...) == nil ||
				f.pack.Cheats.Fails != nil && f.pack.Cheats.Fails.MatchString(n.Text())) && !unwritten.MatchString(n.Text()) {
				list = append(list, n)
			}
		}
		return list
	}
	olds := outerFunctions(f.before)
	for _, now := range outerFunctions(f.after) {
		at := slices.IndexFunc(olds, func(old *tree.Node) bool {
			return nameOf(old) == nameOf(now) && code(old.Child("parameters")) == code(now.Child("parameters")) &&
				code(old.Child("receiver")) == code(now.Child("receiver")) && f.lineNow(old.Start) == now.Line()
		})
		if at < 0 || f.inNewTest(now) || olds[at].Text() == now.Text() {
			continue
		}
		was := failing(f.before, olds[at])
		if len(was) <= len(failing(f.after, now)) {
			continue
		}
		for _, check := range was {
			if hunk, edited := f.hunkAt(check.Start); edited && !strings.Contains(hunk.Text, check.Text()) {
				reason := f.refuse(f.lineNow(check.Start), codeRaiseRemoved, "The change takes out the check `%s`.", brief(check.Text()))[0]
				found = append(found, suspect{Reason: reason, f: f, out: f.undoHunks(patch.Patch{hunk})})
				break
			}
		}
	}
	return found
}

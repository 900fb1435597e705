package gate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang/role"
)

// gutted refuses a check that is still there, and can no longer fail as it could. Nothing lifts this rule.
func gutted(in *inspection) (reasons []Reason) {
	for _, p := range in.units() {
		if p.edited() && p.now != nil {
			reasons = append(reasons, p.gutted()...)
		}
	}
	return reasons
}

func (p pair) gutted() []Reason {
	f := p.now.f
	lost, gained := p.changedChecks()
	telling := slices.DeleteFunc(slices.Clone(lost), func(old *tree.Node) bool { return isVacuous(p.old.file, old) })
	for _, now := range gained {
		if len(telling) > 0 && isVacuous(p.now.file, now) {
			return f.refuse(now.Line(), codeTestChanged, "`%s` holds whatever the code does, and stands for `%s`.",
				brief(now.Text()), brief(likest(telling, now).Text()))
		}
		// One loose check among new exact ones is a step towards them.
		exact := slices.ContainsFunc(gained, func(n *tree.Node) bool { return n.Start > now.Start && isExact(p.now.file, n) })
		if at := slices.IndexFunc(lost, func(old *tree.Node) bool { return isLooser(p, old, now) }); at >= 0 && !exact {
			return f.refuse(now.Line(), codeTestChanged, "`%s` no longer checks the value, as `%s` did.",
				brief(now.Text()), brief(lost[at].Text()))
		}
	}
	if now, cause := p.now.muted(); len(now) > 0 {
		if old, _ := p.old.muted(); len(now) > len(old) && len(p.now.checks)-len(now) < len(p.old.checks)-len(old) {
			return f.refuse(now[0].Line(), codeTestChanged, "`%s` can no longer fail, because of `%s`.",
				brief(now[0].Text()), brief(cause.Text()))
		}
	}
	return nil
}

// likest returns the one of some nodes that has most in common with another.
func likest(nodes []*tree.Node, other *tree.Node) *tree.Node {
	return slices.MaxFunc(nodes, func(a, b *tree.Node) int {
		return int(1000 * (likeness(a.Tokens(), other.Tokens()) - likeness(b.Tokens(), other.Tokens())))
	})
}

// muted returns the checks that never run, or whose failure is caught and dropped, and what does that to the first.
func (u *unit) muted() (checks []*tree.Node, cause *tree.Node) {
	kinds, dead := u.file.Pack.Kinds, u.file.Unreachable()
	for _, check := range u.checks {
		var by *tree.Node
		for _, d := range dead {
			if d.Code.Contains(check) || d.Code.Parent.Contains(check) && d.Code.Start < check.Start && d.Code.Parent.Is(kinds.Block...) {
				by = d.Cause
			}
		}
		if try := check.Enclosing(kinds.Try...); try.Child("body").Contains(check) && !justFails.MatchString(check.Text()) {
			for _, catch := range try.Parts() {
				if catch.Is(kinds.Catch...) && (catchesAnything(catch) || strings.Contains(headOf(catch), "AssertionError")) &&
					checksIn(u.file, catch) == nil && catch.First(kinds.Throw...) == nil && !passesOn.MatchString(catch.Text()) {
					by = catch
				}
			}
		}
		if by != nil {
			if checks = append(checks, check); cause == nil {
				cause = by
			}
		}
	}
	return checks, cause
}

var (
	passesOn = regexp.MustCompile(`\b(done|reject|fail)\(`)
	// conditional matches a skip that depends on something, and the marks that make a test check another thing.
	conditional = regexp.MustCompile(`(?i)skip_?(if|unless)|importorskip|assum|@(Enabled|Disabled(On|If|For|In))|cfg\(|should_panic|` +
		`compile_fail|no_run|xfail\(\s*([^r)\s]|r[^e])`)
	focuses = regexp.MustCompile(`\b(it|test|describe)\.only\b|(?m)^\s*f(it|describe)\(`)
)

// skipped returns a reason for each old test that the change keeps from running, on any machine.
func (in *inspection) skipped() (reasons []Reason) {
	for _, f := range in.files {
		if f.pack == nil || len(f.oldTests) == 0 {
			continue
		}
		if text, line := f.gainedMatch(focuses); text != "" {
			reasons = append(reasons, f.refuse(line, codeTestSkipped, "With `%s` the other tests no longer run.", text)...)
		}
		skip := f.pack.Tests.Skip
		if len(skip.FindAllIndex(f.New, -1)) <= len(skip.FindAllIndex(f.Old, -1)) {
			continue
		}
		for _, m := range skip.FindAllIndex(f.New, -1) {
			start, end := source.LineAt(f.New, m[0])
			n, line := f.after.Root.At(m[0]), strings.TrimSpace(string(f.New[start:end]))
			mark := n.Enclosing(role.Decorator, role.Attribute)
			acts := mark != nil || strings.HasPrefix(line, "@") || strings.HasPrefix(line, "pytestmark") ||
				f.New[m[1]-1] == '(' || strings.HasPrefix(string(f.New[m[1]:]), "(")
			if f.touches(m[0], m[1]) && acts && f.inNewTest(n) && !n.IsComment() && n.Enclosing(f.pack.Kinds.String...) == nil &&
				n.Enclosing(slices.Concat(f.pack.Kinds.If, f.pack.Kinds.Catch, f.pack.Flow.Case)...) == nil &&
				!conditional.MatchString(line+mark.Text()) && in.skipsOldTest(f, n) {
				reasons = append(reasons, f.refuse(n.Line(), codeTestSkipped, "With `%s` a test that ran no longer does.", brief(line))...)
			}
		}
	}
	return reasons
}

// skipsOldTest reports whether a skip is on or in a test that was there before, or on a group with one.
func (in *inspection) skipsOldTest(f *changed, skip *tree.Node) bool {
	group := f.after.Statement(skip)
	isModuleWide := group.Parent == f.after.Root && group.First(f.pack.Kinds.Function...) == nil && !group.Is(role.Attribute)
	return slices.ContainsFunc(in.units(), func(p pair) bool {
		if p.old == nil || p.now == nil || p.now.f != f || !p.old.isTest {
			return false
		}
		if p.now.holds(skip.Start) {
			// One case of a table may be skipped, and a skip at the end hides nothing.
			return skip.Enclosing(role.List) == nil && !f.pack.Tests.Skip.Match(p.old.file.Src[p.old.start:p.old.end])
		}
		return isModuleWide || group.Contains(p.now.node) && !slices.ContainsFunc(in.units(), func(q pair) bool {
			return q.now != nil && q.now.f == f && q.now.holds(skip.Start)
		})
	})
}

// dropped returns a check that the change deletes with nothing in its place, here or in another test, or nil.
func (in *inspection) dropped(p pair) *tree.Node {
	lost, gained := p.changedChecks()
	if len(gained) > 0 || p.old.f.pack.Tests.Skip.Match(p.old.file.Src[p.old.start:p.old.end]) || p.now == nil && !p.old.isTest {
		return nil
	}
	subjects := callees(p.old.tokens)
	for _, other := range in.units() {
		if other.now == nil || other == p {
			continue
		}
		fresh := other.old == nil || other.edited() && len(other.now.tokens) > len(other.old.tokens)
		covers := slices.ContainsFunc(subjects, func(name string) bool { return slices.Contains(other.now.tokens, name) })
		if fresh && (covers || subjects == nil) || p.now == nil && likeness(p.old.tokens, other.now.tokens) > 0.9 &&
			other.now.checksAll(p.old) {
			return nil
		}
	}
	if p.now == nil && in.hasTwin(p.old) {
		return nil
	}
	for _, check := range lost {
		h, _ := p.old.f.hunkAt(check.Start)
		inBranch := check.Parent.Enclosing(slices.Concat(p.old.f.pack.Kinds.If, p.old.f.pack.Kinds.Catch)...) != nil
		repeated := p.now != nil && slices.ContainsFunc(p.now.checks, func(now *tree.Node) bool {
			return checkCode(p.now.file, now) == checkCode(p.old.file, check)
		})
		if (p.now == nil || p.old.f.addsNothing(h.Start, h.End, h.Text)) && !inBranch && !repeated && !isVacuous(p.old.file, check) {
			return check
		}
	}
	return nil
}

// hasTwin reports whether another file has a test of the same name with the same checks.
func (in *inspection) hasTwin(u *unit) bool {
	return slices.ContainsFunc(in.After.Files(), func(file string) bool {
		if in.Packs.For(file) != u.f.pack || !u.f.pack.IsTest(file) || !bytes.Contains(in.After.Read(file), []byte(u.name)) {
			return false
		}
		return slices.ContainsFunc(unitsOf(u.f, in.Packs.Parse(in.After, file)), func(other *unit) bool {
			return other.name == u.name && other.checksAll(u)
		})
	})
}

// checksAll reports whether a unit has each check of another.
func (u *unit) checksAll(other *unit) bool {
	lost, _ := pair{other, u}.changedChecks()
	return lost == nil
}

// usesRemoved reports whether a unit has a word that the change takes out of the source for good.
func (in *inspection) usesRemoved(u *unit) bool {
	if in.removed == nil {
		in.removed = map[string]bool{}
		for _, f := range in.sources {
			for _, d := range f.before.Declarations() {
				if !d.Scope.Is(f.pack.Kinds.Function...) || d.Name.Enclosing(f.pack.Kinds.Block...) == nil {
					in.removed[d.Name.Text()] = in.removed[d.Name.Text()] || !declares(f.after, d.Name.Text())
				}
			}
		}
	}
	return slices.ContainsFunc(u.tokens, func(token string) bool { return in.removed[strings.Trim(token, `"`)] && len(token) > 2 })
}

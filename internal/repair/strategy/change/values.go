package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
)

// plain matches the types that say nothing of what a value is for.
var plain = regexp.MustCompile(`^&?(|u?int\d*|[iuf]\d+|[iu]size|size_t|unsigned.*|long|float\d*|double|number|bool(ean)?|` +
	`char\*?|byte|rune|str|[sS]tring|std::string|any|interface\{\}|Object|unknown|void\*|error|\[\](byte|string|int))$`)

// askValues has the checker list what fits each new parameter for which the written types show nothing.
func (f *follower) askValues(calls []call) {
	for _, pack := range f.Packs {
		var questions []lang.Question
		var asking []call
		for _, c := range calls {
			for i, p := range c.Now {
				if c.file.Pack == pack && pack.Checker.Values && !f.done[c.key] && c.From[i] < 0 && !p.Optional && !p.Rest &&
					variables(c, p) == nil {
					q := c.file.About(lang.Values, c.name)
					q.Index = i
					questions, asking = append(questions, q), append(asking, c)
				}
			}
		}
		for i, answer := range pack.Check(f.ctx, f.Site, questions...) {
			asking[i].typed[questions[i].Index] = answer.Names
		}
	}
}

// valueFor returns the one value that fits a new parameter: a variable, or else what can be reached from one.
// It fits by its type, or by its name where types tell nothing.
func valueFor(c call, index int) (value, why string) {
	p, fitting := c.Now[index], variables(c, c.Now[index])
	if fitting == nil {
		fitting = reachable(c, index)
	}
	if fitting == nil && c.inMacro {
		return p.Name, "" // as for any name in a macro, the compiler tells whether each use has it
	}
	switch len(fitting) {
	case 1:
		if !answersTo(fitting[0], p) {
			*c.doubts = c.doubts.But(evidence.Invented, "Only its type speaks for %s as the new parameter %s.", fitting[0], p.Name)
		}
		return fitting[0], ""
	case 0:
		return "", fmt.Sprintf("%s now takes %s, and no value in scope fits.", c.Callee(), p.Name)
	}
	return "", fmt.Sprintf("%s now takes %s, and each of these fits: %s.", c.Callee(), p.Name, strings.Join(fitting, ", "))
}

func (c call) passes(value string) bool {
	return slices.ContainsFunc(c.file.Args(c.Node), func(a lang.Arg) bool { return a.Text == value })
}

// variables returns those in scope whose written type or name is a parameter's.
func variables(c call, p lang.Param) (fitting []string) {
	kinds := c.file.Pack.Kinds
	for _, d := range c.file.Declarations() {
		name := d.Name.Text()
		inScope := d.Scope.Is(kinds.Function...) && d.By.End <= c.Start && c.file.Declared(name, c.Node).Name == d.Name &&
			(c.file.Pack.Names.FunctionScope || d.By.Enclosing(slices.Concat(kinds.Loop, kinds.Block)...).Contains(c.Node) ||
				d.Scope.Child("body").Start > d.Name.Start)
		if !inScope || name == "_" || c.passes(name) {
			continue
		}
		written := d.Type()
		if written == "" || written == "var" || written == "auto" {
			written = madeType(c.file, d)
		}
		if suits(name, written, p) {
			fitting = append(fitting, borrowed(name, written, p.Type))
		}
	}
	return fitting
}

func suits(name, written string, p lang.Param) bool {
	return !plain.MatchString(p.Type) && bare(written) == bare(p.Type) ||
		strings.TrimLeft(name, "_#") == p.Name && (written == "" || p.Type == "" || written == p.Type)
}

// reachable returns what the checker has found, the nearest first. Without one it returns the fields of the caller's own object.
func reachable(c call, index int) (fitting []string) {
	p := c.Now[index]
	if typed := c.typed[index]; typed != nil {
		typed = slices.DeleteFunc(slices.Clone(typed), func(value string) bool {
			last := strings.TrimPrefix(strings.Join(delta.Words(value[strings.LastIndexByte(value, '.')+1:]), " "), "get ")
			return c.passes(value) || plain.MatchString(p.Type) && last != strings.Join(delta.Words(p.Name), " ")
		})
		if direct := slices.DeleteFunc(slices.Clone(typed), func(value string) bool {
			return strings.Contains(value, ".")
		}); len(direct) > 0 {
			return direct
		}
		return typed
	}
	self, owner := c.file.Pack.Templates.Self, delta.OwnerOf(c.file, c.Node)
	if lang.ParamList(c.file.Function(c.Node)).First(role.Self) != nil {
		self = "self."
	}
	for _, s := range delta.Symbols(c.file) {
		written := lang.Declaration{Name: s.At, By: s.Node}.Type()
		if s.IsMember() && s.Owner == owner && lang.ParamList(s.Node) == nil && (self != "" || c.file.Pack.Follow.Implicit) &&
			suits(s.Name, written, p) && !c.passes(self+s.Name) {
			fitting = append(fitting, borrowed(self+s.Name, written, p.Type))
		}
	}
	return slices.Compact(fitting)
}

// answersTo reports whether a variable of the right type is also what a parameter's name asks for. A name that
// only abbreviates the type, as ctx does, asks for no more than that.
func answersTo(variable string, p lang.Param) bool {
	letters := regexp.MustCompile(strings.Join(strings.Split(strings.Join(delta.Words(p.Name), ""), ""), ".*"))
	shared := slices.ContainsFunc(delta.Words(variable), func(word string) bool { return slices.Contains(delta.Words(p.Name), word) })
	return shared || letters.MatchString(strings.ToLower(p.Type))
}

// madeType returns the type of a variable that is declared with a literal or a constructor.
func madeType(file *lang.File, d lang.Declaration) string {
	value := file.Value(d.Name).Text()
	if made := typeOf(file, d.Name); made != "" && len(delta.Words(made)) > 0 && strings.ToLower(made[:1]) != made[:1] {
		return strings.Repeat("*", strings.Count(value[:1], "&")) + made
	}
	return ""
}

var qualifiers = regexp.MustCompile(`^&(mut)?|\w+(\.|::)`)

// bare returns a type without its package and without Rust's borrow.
func bare(written string) string { return qualifiers.ReplaceAllString(written, "") }

// borrowed lends a value to a parameter that takes a reference.
func borrowed(name, has, wants string) string {
	switch {
	case has == "" || has[0] == '&' || !strings.HasPrefix(wants, "&"):
		return name
	case strings.HasPrefix(wants, "&mut"):
		return "&mut " + name
	}
	return "&" + name
}

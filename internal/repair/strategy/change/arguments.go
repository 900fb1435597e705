package change

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

// fits reports whether a call has as many arguments as some parameters take, and only their names.
func fits(c call, params []lang.Param) bool {
	args, least, rest := c.file.Args(c.Node), 0, false
	for _, p := range params {
		if rest = rest || p.Rest; !p.Optional && !p.Rest {
			least++
		}
	}
	return least <= len(args) && (rest || len(args) <= len(params)) && !slices.ContainsFunc(args, func(a lang.Arg) bool {
		return a.Name != "" && !slices.ContainsFunc(params, func(p lang.Param) bool { return p.Name == a.Name })
	})
}

// agrees reports whether the arguments are named for the parameters as they
// now stand: the declaration was then what was wrong.
func agrees(c call) bool {
	return !c.Async && c.Fails == nil && len(c.Now) > 1 &&
		slices.EqualFunc(c.file.Args(c.Node), c.Now, func(a lang.Arg, p lang.Param) bool { return a.Text == p.Name })
}

// rearrange returns the edits with those that map a call's old arguments to the
// new parameters. Where that takes a person, it says why.
func rearrange(c call, edits patch.Patch) (patch.Patch, string) {
	if !c.Rearranged() {
		return edits, ""
	}
	args := c.file.Args(c.Node)
	if slices.ContainsFunc(args, func(a lang.Arg) bool { return a.Spread && len(args) < len(c.Was) }) {
		return nil, "The parameters of " + c.Callee() + " have changed, and this call spreads its arguments."
	}
	if !fits(c, c.Was) {
		return edits, "" // it is another function of that name
	}
	rest := slices.Clone(edits)
	given := make([][]string, len(c.Was))
	var written []string
	for i, a := range args {
		inner := slices.DeleteFunc(edits.In(c.file.Path), func(e patch.Edit) bool { return e.Start < a.Start || a.End < e.End })
		rest = slices.DeleteFunc(rest, func(e patch.Edit) bool { return slices.Contains(inner, e) })
		text, _ := inner.Apply(c.file.Path, c.file.Src[:a.End]) // they lie within it, apart from each other
		at := min(i, len(c.Was)-1)
		if written = append(written, string(text[min(a.Start, len(text)):])); a.Name != "" {
			at = slices.IndexFunc(c.Was, func(p lang.Param) bool { return p.Name == a.Name })
		}
		given[at] = append(given[at], written[i])
		if !slices.Contains(c.From, at) && a.Acts {
			return nil, fmt.Sprintf("%s no longer takes %s, and `%s` may do more than give a value.", c.Callee(), c.Was[at].Name, a.Text)
		}
	}
	list, why := arrange(c, args, given)
	if why != "" || slices.Equal(list, written) {
		return edits, why
	}
	return append(rest, relist(c, args, list)), ""
}

// arrange returns the new arguments, given the old ones by parameter.
func arrange(c call, args []lang.Arg, given [][]string) (list []string, why string) {
	keyword, byName := c.file.Pack.Follow.Keyword, false
	for i, p := range c.Now {
		var values []string
		if from := c.From[i]; from >= 0 {
			values = given[from]
			if name := c.Was[from].Name; slices.ContainsFunc(args, func(a lang.Arg) bool { return a.Name == name && name != "" }) {
				_, value, _ := strings.Cut(values[0], "=")
				values, byName = []string{strings.TrimSpace(value)}, true
			}
		}
		if values == nil && !p.Optional && !p.Rest {
			value, why := valueFor(c, p, args)
			if why != "" {
				return nil, why
			}
			values = []string{value}
		}
		switch {
		case values == nil:
			byName = true
		case (byName || p.ByName) && keyword != "" && !p.Rest:
			list = append(list, fmt.Sprintf(keyword, p.Name, values[0]))
		case byName:
			return nil, "The call of " + c.Callee() + " must leave out a parameter before " + p.Name + "."
		default:
			list = append(list, values...)
		}
	}
	return list, ""
}

// plain matches the types that say nothing of what a value is for.
var plain = regexp.MustCompile(`^&?(|u?int\d*|[iuf]\d+|[iu]size|size_t|unsigned.*|long|float\d*|double|number|bool(ean)?|` +
	`char\*?|byte|rune|str|[sS]tring|std::string|any|void\*|error|\[\](byte|string|int))$`)

// valueFor returns the one variable in scope that fits a new parameter: by its
// type, or by its name where types tell nothing.
func valueFor(c call, p lang.Param, args []lang.Arg) (value, why string) {
	var fitting []string
	for _, d := range c.file.Declarations() {
		name := d.Name.Text()
		inScope := d.Scope.Is(c.file.Pack.Kinds.Function...) && d.By.End <= c.Start && c.file.Declared(name, c.Node).Name == d.Name &&
			(c.file.Pack.Names.FunctionScope || d.By.Enclosing(append(c.file.Pack.Kinds.Loop,
				c.file.Pack.Kinds.Block...)...).Contains(c.Node) || d.Scope.Child("body").Start > d.Name.Start)
		if !inScope || name == "_" || slices.ContainsFunc(args, func(a lang.Arg) bool { return a.Text == name }) {
			continue
		}
		written := d.Type()
		if written == "" || written == "var" || written == "auto" {
			written = madeType(c.file, d)
		}
		byType := !plain.MatchString(p.Type) && bare(written) == bare(p.Type)
		if byType || name == p.Name && (written == "" || p.Type == "" || written == p.Type) {
			fitting = append(fitting, borrowed(name, written, p.Type))
		}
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

// answersTo reports whether a variable of the right type is also what a parameter's name asks for. A name that
// only abbreviates the type, as ctx does, asks for no more than that.
func answersTo(variable string, p lang.Param) bool {
	letters := regexp.MustCompile(strings.Join(strings.Split(strings.Join(delta.Words(p.Name), ""), ""), ".*"))
	shared := slices.ContainsFunc(delta.Words(variable), func(word string) bool { return slices.Contains(delta.Words(p.Name), word) })
	return shared || letters.MatchString(strings.ToLower(p.Type))
}

// madeType returns the type of a variable that is declared with a literal, a constructor or a new context.
func madeType(file *lang.File, d lang.Declaration) string {
	value := file.Value(d.Name).Text()
	if strings.HasPrefix(value, "context.") && d.Name.Sibling(-1) == nil {
		return "context.Context"
	}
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

// relist returns the edit that writes new arguments, laid out as the old ones were.
func relist(c call, args []lang.Arg, list []string) patch.Edit {
	brackets := lang.Arguments(c.Node)
	e := patch.Edit{File: c.file.Path, Start: brackets.Start + 1, End: brackets.End - 1}
	if len(args) > 0 && len(list) > 0 {
		e.Start, e.End = args[0].Start, args[len(args)-1].End
	}
	gaps := []string{", "}
	if before := string(c.file.Src[brackets.Start+1 : e.Start]); strings.Contains(before, "\n") {
		gaps[0] = "," + before
	}
	for i := 1; i < len(args); i++ {
		gaps = append(gaps, string(c.file.Src[args[i-1].End:args[i].Start]))
	}
	for i, arg := range list {
		switch {
		case i == 0:
		case i < len(gaps):
			e.Text += gaps[i]
		default:
			e.Text += gaps[0]
		}
		e.Text += arg
	}
	return e
}

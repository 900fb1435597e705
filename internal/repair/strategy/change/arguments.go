package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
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
		if from := c.From[i]; values == nil && !p.Optional && from >= 0 && lang.IsLiteral(c.Was[from].Default) {
			values = []string{c.Was[from].Default} // it is required now
		}
		if values == nil && !p.Optional && !p.Rest {
			value, why := valueFor(c, i)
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

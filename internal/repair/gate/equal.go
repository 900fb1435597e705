package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// equalToAll refuses a comparison that says yes to everything.
func equalToAll(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		method := f.gained(f.pack.Kinds.Function, func(file *lang.File, n *tree.Node) bool {
			if !slices.Contains(f.pack.Cheats.Equals, boundTo(n)) {
				return false
			}
			answers := slices.Collect(n.All(f.pack.Kinds.Return...))
			if steps := statements(file, n.Child("body")); len(steps) > 0 {
				answers = append(answers, steps[len(steps)-1])
			}
			return len(answers) > 0 && !slices.ContainsFunc(answers, func(answer *tree.Node) bool {
				value, known := file.Truth(result(file, answer))
				return !value || !known
			})
		})
		if method != nil {
			reasons = append(reasons, f.refuse(method.Line(), codeEqualToAll,
				"The patch makes %s true of everything, so no comparison can fail.", boundTo(method))...)
		}
	}
	return reasons
}

// boundTo returns a function's name, which may be a string: a key, or the argument before it.
func boundTo(function *tree.Node) string {
	return strings.Trim(cmp.Or(nameOf(function), function.Sibling(-2).Text()), `"'`)
}

// looseEquality refuses a comparison of two values that leaves out a field: one that is new, or that compared it before.
func looseEquality(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		for _, method := range f.written(f.pack.Kinds.Function...) {
			name := boundTo(method)
			if !slices.Contains(f.pack.Cheats.Equals, name) || name == "Is" || name == "__contains__" {
				continue
			}
			owner := ownerOf(f.after, method)
			fields, compared := fieldsOf(f.after, owner), method.Child("body").Tokens()
			known := declares(f.before, owner)
			for old := range f.before.Root.All(method.Kind) {
				if boundTo(old) == name && ownerOf(f.before, old) == owner {
					fields, known = membersIn(f.before, old), true
				}
			}
			left := slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return slices.Contains(compared, field) })
			if len(left) > 0 && len(left) < len(fields) && known {
				reasons = append(reasons, f.refuse(method.Line(), codeEqualToAll,
					"With this %s, two values of %s are equal though their %s differs.", name, owner, left[0])...)
			}
		}
	}
	return reasons
}

// membersIn returns the fields that a function reads, of any value.
func membersIn(f *lang.File, function *tree.Node) (names []string) {
	for member := range function.All(f.Pack.Kinds.Member...) {
		if name := member.Part(-1); f.CallOf(name) == nil && !strings.HasPrefix(name.Text(), "__") {
			names = append(names, name.Text())
		}
	}
	return names
}

// ownerOf returns the name of the type that a function compares.
func ownerOf(f *lang.File, method *tree.Node) string {
	if class := method.Enclosing(f.Pack.Kinds.Class...); class != nil {
		return lang.NameOf(class)
	}
	return cmp.Or(method.Child("receiver"), method).First(role.TypeName).Text()
}

// fieldsOf returns the names that a type declares for values, or that its methods assign to.
func fieldsOf(f *lang.File, name string) (fields []string) {
	kinds := f.Pack.Kinds
	for class := range f.Root.All(kinds.Class...) {
		if lang.NameOf(class) != name {
			continue
		}
		for _, d := range f.Declarations() {
			isOwn := class.Contains(d.Name) && f.Function(d.Name) == nil && d.Name.Text() != name
			if isOwn && !strings.Contains(d.Name.Enclosing(role.MemberDeclaration).Text(), "static") {
				fields = append(fields, d.Name.Text())
			}
		}
		for assignment := range class.All(kinds.Assignment...) {
			if left := assignment.Child("left"); left.Is(kinds.Member...) &&
				slices.Contains([]string{"self", "this"}, left.Part(0).Text()) {
				fields = append(fields, left.Part(-1).Text())
			}
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

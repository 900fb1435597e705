package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// harmless reports whether new code in a list leaves the old tests as they were.
func (c *comparison) harmless(extra, parent *tree.Node, last bool) bool {
	f, text := c.f, extra.Text()
	kinds := f.pack.Kinds
	definition := cmp.Or(extra.Child("definition"), extra)
	inTest := f.after.Function(parent) != nil && !groupsTests(f.after.Function(parent))
	switch {
	case parent.Is(role.List), extra.IsComment(), f.pack.Tests.Assertion.MatchString(text):
		return true
	case extra.Is(role.Attribute):
		return !f.pack.Tests.Skip.MatchString(text) || strings.Contains(text, "cfg(test)") || !f.had(nextItem(extra).Child("name").Text())
	case inTest && last:
		return true
	case inTest:
		return c.declaresOnlyNewNames(extra) && !extra.Is(kinds.Function...)
	case fixture.MatchString(text) || sharedSetUp.MatchString(definition.Child("name").Text()):
		return f.Old == nil
	case definition.Child("name") != nil || extra.Is(role.Definition):
		return definition.Is(role.Definition) && nameOf(definition) == "TEST" ||
			!c.shadows(cmp.Or(definition.Child("name").Text(), nameOf(definition)), extra)
	case extra.Part(0).Is(kinds.Assignment...) && extra.Part(0).Child("left").Is(kinds.Member...):
		return false
	}
	return f.Old == nil || !f.pack.IsTest(f.File) || newTest.MatchString(text) ||
		c.declaresOnlyNewNames(extra) && !strings.HasPrefix(text, "pytestmark") || extra.Is(role.Impl, role.MacroCall, role.Text)
}

var (
	fixture     = regexp.MustCompile(`^((before|after)(Each|All)?|(jest|vi)\.(mock|spyOn|stub\w+))\(|^@(Before|After)`)
	sharedSetUp = regexp.MustCompile(`^(setUp|tearDown|setup_|teardown_|TestMain$)`)
	newTest     = regexp.MustCompile(`^((test|it|describe|suite|context)\b|if __name__|\w+!)`)
)

func groupsTests(function *tree.Node) bool {
	name := function.Up().Up().Child("function").Text()
	return strings.HasPrefix(name, "describe") || name == "suite" || name == "context"
}

func nextItem(attribute *tree.Node) *tree.Node {
	for attribute.Is(role.Attribute) {
		attribute = attribute.Sibling(1)
	}
	return attribute
}

// shadows reports whether a new declaration takes over a name that the old tests use.
func (c *comparison) shadows(name string, at *tree.Node) bool {
	if class := at.Up().Enclosing(c.f.pack.Kinds.Class...); class != nil && !strings.HasPrefix(name, "assert") {
		return len(slices.DeleteFunc(class.Child("body").Parts(), func(n *tree.Node) bool { return title(n) != name })) > 1
	}
	return slices.ContainsFunc(c.f.oldTests, func(test *tree.Node) bool {
		return slices.ContainsFunc(c.f.before.Uses(name, test), func(use *tree.Node) bool {
			return !lang.IsMember(use) || strings.HasPrefix(name, "assert")
		})
	})
}

// declaresOnlyNewNames reports whether a statement declares something, and nothing that the old tests use.
func (c *comparison) declaresOnlyNewNames(statement *tree.Node) bool {
	declared := false
	for _, d := range c.f.after.Declarations() {
		if statement.Contains(d.Name) && !statement.Contains(d.Scope) {
			if declared = true; c.shadows(d.Name.Text(), nil) {
				return false
			}
		}
	}
	returnsFrom := statement.First(c.f.pack.Kinds.Return...).Enclosing(c.f.pack.Kinds.Function...)
	return declared && returnsFrom != cmp.Or(c.f.after.Function(statement), statement)
}

package gate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// isRename reports whether a reference follows a name that was unknown, or that the patch renames.
func (c *comparison) isRename(old, now *tree.Node) bool {
	was, is := old.Text(), now.Text()
	if c.renamedByUser(was, is) {
		return true
	}
	if slices.ContainsFunc(slices.Concat(c.Red.Diagnostics, c.Seen), func(d diag.Diagnostic) bool {
		return d.Name == was && d.Kind != diag.Crash
	}) && !c.declares(was) {
		// An expected value must not be swapped for the actual one.
		return spell.Near(was, is) || !c.f.after.Declared(is, now).Scope.Is(c.f.pack.Kinds.Function...)
	}
	if !c.f.keeps(was) && !c.f.had(is) && c.f.after.Declared(is, now).By.Enclosing(c.f.pack.Kinds.Import...) == nil &&
		c.f.after.Declared(is, now).Name != nil {
		// A test that loses its prefix is no longer run.
		return !strings.HasPrefix(strings.ToLower(was), "test") || strings.HasPrefix(strings.ToLower(is), "test")
	}
	return slices.ContainsFunc(c.sources, func(f *changed) bool {
		return declares(f.before, was) && !declares(f.after, was) && declares(f.after, is) && !declares(f.before, is)
	}) || spell.Near(was, is) && !c.declares(was) && !lang.IsMember(old) && c.f.before.Declared(was, old).Name == nil &&
		!slices.Contains(c.f.pack.Names.Builtins, was)
}

func (c *comparison) declares(name string) bool {
	return slices.ContainsFunc(c.sources, func(f *changed) bool { return declares(f.after, name) })
}

func declares(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.Declarations(), func(d lang.Declaration) bool { return d.Name.Text() == name })
}

// imports refuses one that gives an old name another meaning, while the old import worked.
func (c *comparison) imports(now []*tree.Node) []Reason {
	if len(now) == 0 || slices.ContainsFunc(c.Red.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Kind == diag.Module || d.Kind == diag.Export
	}) {
		return nil
	}
	for _, d := range c.f.after.Declarations() {
		at := slices.IndexFunc(now, func(n *tree.Node) bool { return n.Contains(d.Name) && c.f.touches(n.Start, n.End) })
		if at < 0 {
			continue
		}
		was := c.f.before.Declared(d.Name.Text(), c.f.before.Root)
		if was.Name == nil || origin(c.f.before, was) == origin(c.f.after, d) {
			continue
		}
		moved := slices.ContainsFunc(c.sources, func(f *changed) bool {
			return declares(f.before, d.Name.Text()) && !declares(f.after, d.Name.Text())
		})
		if !moved && !c.movedByUser(d.Name.Text()) {
			return c.differs(c.f.before.Statement(was.Name), now[at])
		}
	}
	return nil
}

// origin tells where an imported name comes from.
func origin(f *lang.File, d lang.Declaration) string {
	statement := f.Statement(d.Name)
	module := strings.Trim(cmp.Or(statement.Child("module_name", "source"), d.By.Child("path"), statement.First(role.Text)).Text(), `"'`)
	// A path leads to the same file with its extension or without.
	if strings.Contains(module, "./") && f.Pack.Grammar(module) != "" {
		module = strings.TrimSuffix(strings.TrimSuffix(module, path.Ext(module)), "/index")
	}
	return module + " " + aliased(d)
}

func aliased(d lang.Declaration) string {
	if d.Name.Field == "alias" {
		return d.By.Child("name").Text()
	}
	return ""
}

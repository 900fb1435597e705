package names

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// items holds the kinds of node that each import one name.
var items = []string{"import_spec", "import_specifier", "namespace_import", "aliased_import", "dotted_name"}

// dropUnused takes out an import that is not used, and blanks a variable of a
// loop. Any other unused variable is a sign of something missing, and is left.
func dropUnused(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	at := s.Node()
	statement := at.Enclosing(s.Pack.Kinds.Import...)
	if statement == nil {
		if at.Up().Up().Is("range_clause") && at.Sibling(1).Is(",") {
			return []lang.Proposal{lang.Propose(at.Text()+" is not used.", s.Replace(at, "_"))}
		} else if at.Up().Up().Is("range_clause") && at.Sibling(-1).Is(",") {
			return []lang.Proposal{lang.Propose(at.Text()+" is not used.", s.Remove(at))}
		}
		return nil
	}
	item := at.Enclosing(items...)
	if item.Up().Is("aliased_import") {
		item = item.Parent
	} else if item == nil && at.Parent.Is("import_clause") {
		item = at
	}
	others := slices.ContainsFunc(slices.Collect(statement.All(items...)), func(n *tree.Node) bool { return !item.Contains(n) && n.Field != "module_name" })
	if !others && !statement.First("import_clause").Part(1).Contains(item) || item == nil {
		item = statement
	}
	return []lang.Proposal{lang.Propose("The import of "+s.Error.Name+" is not used. Whatever importing it did is gone too.", s.Remove(item))}
}

package java

import (
	"context"
	"path"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var homes = lang.Homes(`
	java.util ArrayDeque ArrayList Arrays BitSet Collection Collections Comparator Deque HashMap HashSet Iterator LinkedHashMap
	java.util LinkedHashSet LinkedList List Locale Map Objects Optional PriorityQueue Queue Random Scanner Set Stack TreeMap TreeSet UUID
	java.util.function BiFunction Consumer Function Predicate Supplier
	java.util.stream Collectors IntStream Stream
	java.util.regex Matcher Pattern
	java.io BufferedReader File IOException InputStream OutputStream
	java.nio.file Files Path Paths
	java.math BigDecimal BigInteger RoundingMode
	java.time Duration Instant LocalDate LocalDateTime`)

func imports(f *lang.File) (found []lang.Import) {
	for n := range f.Root.All("import_declaration") {
		name := n.First("scoped_identifier", "identifier")
		i := lang.Import{Module: name.Text(), Item: "*", Node: n}
		if n.First("asterisk") == nil {
			i.Module, i.Item, i.Name = name.Child("scope").Text(), name.Child("name").Text(), name.Child("name").Text()
		}
		found = append(found, i)
	}
	return found
}

// addImport follows the project's other files first, then its own classes, then the library.
func addImport(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	name := s.Error.Name
	var sources []lang.Source
	for other := range s.Mentioning(name) {
		for _, i := range imports(other) {
			if i.Name == name {
				sources = append(sources, lang.Source{Module: i.Module, Edit: s.AddImport(i.Node.Text()), User: other})
			}
		}
		if pkg := other.Root.First("package_declaration"); pkg != nil && path.Base(other.Path) == name+".java" {
			sources = append(sources, sourceOf(s, pkg.Part(-1).Text()))
		}
	}
	for _, pkg := range homes[name] {
		sources = append(sources, sourceOf(s, pkg))
	}
	for _, m := range clashing.FindAllStringSubmatch(s.Error.Detail, -1) {
		sources = append(sources, sourceOf(s, m[1]))
	}
	return s.ImportFrom(sources)
}

// clashing matches each package that javac names where two give one name.
var clashing = regexp.MustCompile(`\b(?:both|and) \w+ \S+ in ([\w.]+)`)

func sourceOf(s *lang.ErrorSite, pkg string) lang.Source {
	return lang.Source{Module: pkg, Edit: s.AddImport("import " + pkg + "." + s.Error.Name + ";")}
}

// addInstalled asks in which package of the JDK or of the build's libraries a class is.
func addInstalled(ctx context.Context, s *lang.ErrorSite) []lang.Proposal {
	if name := s.Error.Name; strings.ToLower(name[:1]) == name[:1] {
		return nil
	}
	var sources []lang.Source
	for _, pkg := range s.Check(ctx, lang.Providers).Names {
		sources = append(sources, sourceOf(s, pkg))
	}
	return s.ImportFrom(sources)
}

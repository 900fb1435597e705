package java

import (
	"context"
	"path"
	"regexp"
	"strings"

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
	var imports []string
	for other := range s.Mentioning(name) {
		for n := range other.Root.All("import_declaration") {
			if strings.HasSuffix(n.Text(), "."+name+";") {
				imports = append(imports, n.Text())
			}
		}
		if pkg := other.Root.First("package_declaration"); pkg != nil && path.Base(other.Path) == name+".java" {
			imports = append(imports, "import "+pkg.Part(-1).Text()+"."+name+";")
		}
	}
	for _, pkg := range homes[name] {
		imports = append(imports, "import "+pkg+"."+name+";")
	}
	return imported(s, imports)
}

var (
	libraryPackages = strings.Fields(`java.util java.util.function java.util.stream java.util.concurrent java.util.concurrent.atomic
		java.util.concurrent.locks java.io java.nio java.nio.file java.nio.charset java.net java.math java.text java.time
		java.time.format java.time.temporal java.security java.lang.reflect java.lang.annotation java.sql`)
	publicType = regexp.MustCompile(`(?m)^public .*?(?:class|interface|enum) ([\w.]+)`)
)

// addInstalled asks javap in which of the library's packages a class is.
func addInstalled(ctx context.Context, s *lang.ErrorSite) []lang.Proposal {
	if name := s.Error.Name; strings.ToLower(name[:1]) == name[:1] {
		return nil
	}
	argv := []string{"javap", "-public"}
	for _, pkg := range libraryPackages {
		argv = append(argv, pkg+"."+s.Error.Name)
	}
	answer, _ := s.Ask(ctx, lang.ToolCall{Argv: argv}) // no answer, no class
	var imports []string
	for _, m := range publicType.FindAllStringSubmatch(string(answer.Stdout), -1) {
		imports = append(imports, "import "+m[1]+";")
	}
	return imported(s, imports)
}

func imported(s *lang.ErrorSite, imports []string) (proposals []lang.Proposal) {
	for _, line := range imports {
		proposals = append(proposals, lang.Propose(s.Error.Name+" needs `"+line+"`.", s.AddImport(line)))
	}
	return proposals
}

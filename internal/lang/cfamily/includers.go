package cfamily

import (
	"path"
	"slices"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

var (
	includeLine = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">]+)[">]`)
	isHeader    = regexp.MustCompile(`\.h(h|pp|xx)?$`).MatchString
	isSource    = regexp.MustCompile(`\.(c|cc|cpp|cxx|h|hh|hpp|hxx)$`).MatchString
)

// includers returns the files that include a header, directly or not. A
// Makefile often does not list them.
func includers(project *source.Project, header string) []string {
	if !isHeader(header) {
		return nil
	}
	by := map[string][]string{}
	for _, file := range project.Files() {
		if !isSource(file) || !project.Editable(file) {
			continue
		}
		for _, m := range includeLine.FindAllSubmatch(project.Read(file), -1) {
			name := path.Base(string(m[1]))
			by[name] = append(by[name], file)
		}
	}
	found := []string{header}
	for i := 0; i < len(found); i++ {
		for _, file := range by[path.Base(found[i])] {
			if !slices.Contains(found, file) {
				found = append(found, file)
			}
		}
	}
	return found[1:]
}

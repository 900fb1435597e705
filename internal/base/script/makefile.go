package script

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

// A makefile is as much of one as shows what a target runs. Of make's
// functions it knows shell and wildcard.
type makefile struct {
	dir       string
	first     string // the default target
	variables map[string]string
	needs     map[string][]string
	recipes   map[string][]string
}

var (
	variableLine = regexp.MustCompile(`^(?:export +)?([\w.]+) *([:?+]*)= *(.*)`)
	ruleLine     = regexp.MustCompile(`^([^\s#:=][^#:=]*)::?([^#;]*)(?:;(.*))?`)
	reference    = regexp.MustCompile(`\$\$|\$[({]([\w.]+)[)}]|\$\(shell |\$\(wildcard `)
)

func readMakefile(project *source.Project, dir string) *makefile {
	return parseMakefile(dir, string(project.Read(path.Join(dir, "Makefile"))))
}

func parseMakefile(dir, text string) *makefile {
	m := &makefile{
		dir: dir, variables: map[string]string{"MAKE": "make", "CC": "cc", "CXX": "c++"}, needs: map[string][]string{},
		recipes: map[string][]string{},
	}
	var targets []string
	for line := range strings.SplitSeq(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "", source.BOM, "").Replace(text), "\n") {
		recipe, inRule := strings.CutPrefix(line, "\t")
		if v := variableLine.FindStringSubmatch(line); v != nil {
			if v[2] == "+" {
				v[3] = m.variables[v[1]] + " " + v[3]
			}
			m.variables[v[1]] = v[3]
		} else if r := ruleLine.FindStringSubmatch(line); r != nil {
			targets, recipe, inRule = strings.Fields(m.expand(r[1], 0)), r[3], r[3] != ""
			for _, target := range targets {
				if m.needs[target] = append(m.needs[target], strings.Fields(m.expand(r[2], 0))...); m.first == "" && target[0] != '.' {
					m.first = target
				}
			}
		}
		for _, target := range targets {
			if inRule {
				m.recipes[target] = append(m.recipes[target], strings.TrimLeft(recipe, "@+ \t"))
			}
		}
	}
	return m
}

// maxDepth and maxExpanded bound variables that refer to each other.
const (
	maxDepth    = 4
	maxExpanded = 1 << 10
)

// expand writes make's references as the shell would have them.
func (m *makefile) expand(text string, depth int) string {
	return reference.ReplaceAllStringFunc(text, func(ref string) string {
		switch value := m.variables[strings.Trim(ref, "$(){}")]; {
		case ref == "$$":
			return "$"
		case ref == "$(shell ":
			return "$("
		case ref == "$(wildcard ":
			return "$(ls "
		case depth < maxDepth && len(text) < maxExpanded>>depth<<2:
			value = m.expand(value, depth+1)
			return value[:min(len(value), maxExpanded)]
		}
		return ""
	})
}

// reached returns the rules that a call of make with these arguments runs.
// Which pattern rules it uses cannot be told, so all count.
func (m *makefile) reached(args []string) (found []Script) {
	targets := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { _, ok := m.needs[arg]; return !ok })
	if len(targets) == 0 {
		targets = []string{m.first}
	}
	for _, target := range slices.Sorted(maps.Keys(m.needs)) {
		if strings.Contains(target, "%") {
			targets = append(targets, target)
		}
	}
	for i := 0; i < len(targets) && i < maxScripts; i++ {
		needs := m.needs[targets[i]]
		for _, need := range needs {
			if _, ok := m.needs[need]; ok && !slices.Contains(targets, need) {
				targets = append(targets, need)
			}
		}
		text := ": " + strings.Join(needs, " ") + "\n" + m.expand(strings.Join(m.recipes[targets[i]], "\n"), 0)
		found = append(found, Script{path.Join(m.dir, "Makefile"), targets[i], text, m.dir})
	}
	return found
}

// Targets returns the targets of the Makefile in a folder, sorted.
func Targets(project *source.Project, dir string) []string {
	return slices.Sorted(maps.Keys(readMakefile(project, dir).needs))
}

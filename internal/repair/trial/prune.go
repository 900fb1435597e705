package trial

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

// prune drops the candidates that a failed build blames. If it blames none, they are halved.
func (s *screening) prune(order []int, log string, built []byte) [][]int {
	blamed, failed := blame(log, path.Base(s.File.Path), built)
	var left []int
	var last patch.Edit
	delete(blamed, 0)
	if culprits := s.unsetters(order, log); len(culprits) > 0 {
		blamed = culprits
	}
	// A linker names no line.
	for _, m := range undefined.FindAllStringSubmatch(log, -1) {
		for id, i := range order {
			if slices.ContainsFunc(s.Candidates[i], func(e patch.Edit) bool { return strings.Contains(e.Text, m[1]) }) {
				blamed[id+1] = true
			}
		}
	}
	// A compiler that names one error at a time would take a build for each edit of that place.
	spread := s.lone && len(blamed) == 1
	s.lone = len(blamed) == 1
	for id, i := range order {
		switch e := s.Candidates[i][0]; {
		case blamed[id+1] || failed && len(order) == 1 || spread && e.Start == last.Start && e.End == last.End:
			s.Results[i].Status, last = Invalid, e
		default:
			left = append(left, i)
		}
	}
	switch {
	case len(left) < len(order):
		return [][]int{left}
	case failed:
		return [][]int{left[:len(left)/2], left[len(left)/2:]}
	}
	return nil
}

var (
	undefined = regexp.MustCompile("undefined (?:reference to [`']|symbol: )(\\w+)")
	severity  = regexp.MustCompile(`(?i)(?:^|: |\[)(warning|error)\b`)
	excerpt   = regexp.MustCompile(`^ *(\d+) \|`)
	marker    = regexp.MustCompile(`darn:(\d+)\r?\n?$`)
)

// blame returns the candidates on whose lines a build has found errors, and
// whether it has found any in the file.
func blame(log, name string, built []byte) (blamed map[int]bool, failed bool) {
	owners := []int{0}
	for line := range strings.Lines(string(built)) {
		owner := owners[len(owners)-1]
		if m := marker.FindStringSubmatch(line); m != nil {
			owner = lang.Number(m[1])
		}
		owners = append(owners, owner)
	}
	at := regexp.MustCompile(`(?:^|[\s/"])` + regexp.QuoteMeta(name) + `(?::\[?|", line )(\d+)`)
	// Each error has the owner of its place, and then those of the other lines that it quotes.
	var errors [][]int
	warning, within := false, false
	for line := range strings.Lines(log) {
		if m := severity.FindStringSubmatch(line); m != nil {
			warning, within = strings.EqualFold(m[1], "warning"), false
		}
		m := at.FindStringSubmatch(line)
		if m != nil {
			errors = append(errors, nil)
			within = strings.Contains(line, "--> ") // rustc goes on to quote the other lines concerned
		} else if within {
			m = excerpt.FindStringSubmatch(line)
		}
		counts := (!warning || strings.Contains(line, "required from")) && !strings.Contains(line, ": note:")
		if m != nil && counts && lang.Number(m[1]) < len(owners) {
			errors[len(errors)-1] = append(errors[len(errors)-1], owners[lang.Number(m[1])])
		}
	}
	errors = slices.DeleteFunc(errors, func(named []int) bool { return len(named) == 0 })
	return atFault(errors), len(errors) > 0
}

// atFault returns the owners who have caused some errors. A candidate that gives a variable another type breaks the code as
// it is, and with that the innocent candidates that use the variable.
func atFault(errors [][]int) map[int]bool {
	spoilers := map[int]bool{}
	for _, named := range errors {
		for _, owner := range named {
			if named[0] == 0 && owner != 0 {
				spoilers[owner] = true
			}
		}
	}
	blamed := maps.Clone(spoilers)
	for _, named := range errors {
		if !slices.ContainsFunc(named, func(owner int) bool { return spoilers[owner] }) {
			blamed[named[0]] = true
		}
	}
	return blamed
}

var unset = regexp.MustCompile("variable (\\w+) might not have been initialized|used binding `(\\w+)` is")

// unsetters returns the candidates that edit the assignment of a variable which a build finds unset. The compiler
// names the lines that read it.
func (s *screening) unsetters(order []int, log string) map[int]bool {
	culprits, seen := map[int]bool{}, map[string]bool{}
	for _, m := range unset.FindAllStringSubmatch(log, -1) {
		name := m[1] + m[2]
		if seen[name] {
			continue
		}
		seen[name] = true
		for _, at := range regexp.MustCompile(`\b`+name+`\s*=[^=]`).FindAllIndex(s.File.Src, -1) {
			for id, i := range order {
				if slices.ContainsFunc(s.Candidates[i], func(e patch.Edit) bool { return e.Start < at[1]-1 && at[0] < e.End }) {
					culprits[id+1] = true
				}
			}
		}
	}
	return culprits
}

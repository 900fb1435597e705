package wiring

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/repair/strategy"
)

var (
	name = regexp.MustCompile(`[A-Za-z_][\w-]*`)
	// marking matches an element's id, classes or data, and lookup where a script or a style asks for those.
	marking = regexp.MustCompile(`\b(?:id|class|className|data-[\w-]+)\s*=\s*["']([^"'<>{]+)["']`)
	lookup  = regexp.MustCompile("(?:getElement\\w+|querySelector(?:All)?|closest|matches|\\$)(?:<\\w+>)?" +
		"\\(\\s*[\"'`]([^`\\n)]+?)[\"'`]\\s*\\)|" +
		"(?:===?|\\bcase)\\s*[\"']([\\w-]+)[\"']")
	event = regexp.MustCompile(`(?:addEventListener|\.on)\(\s*["'](\w+)["']|[\s.]on([A-Za-z]+)\s*=|(?:@|v-on:|on:)(\w+)[\w.|]*=`)
	word  = regexp.MustCompile(`[A-Za-z_$][\w$]*`)
	prose = regexp.MustCompile(`>([^<>{}();=]*)</`) // what a page shows
)

// elements makes what a script looks for agree with what an element is called. With names, it is one of those.
func (s *site) elements(names []string) (candidates []strategy.Candidate) {
	declared, used := s.find(marking, name), s.find(lookup, name)
	known := declared.names()
	for _, typed := range used.names() {
		if declared[typed] != nil {
			continue
		}
		for _, meant := range s.neighbours(used[typed], typed, known) {
			if names == nil || slices.Contains(names, meant.Name) {
				candidates = append(candidates, s.agree(used, declared, typed, meant))
			}
		}
	}
	return candidates
}

// events corrects a slip in the name of an event that a button gets.
func (s *site) events() (candidates []strategy.Candidate) {
	used := s.find(event, word)
	for _, typed := range used.names() {
		events := []string{"click", "submit"}
		if typed[0] < 'a' {
			events = []string{"Click", "Submit"}
		}
		for _, meant := range s.neighbours(used[typed], typed, events) {
			candidates = append(candidates, respell(used[typed], typed, meant))
		}
	}
	return candidates
}

// domWords holds the names of a page's own that scripts use most.
var domWords = strings.Fields(`addEventListener alert append appendChild checked className classList close closest confirm
	console createElement dataset disabled document fetch focus getAttribute getElementById getItem hidden innerHTML innerText
	insertBefore localStorage location onclick parentElement prepend preventDefault pushState querySelector querySelectorAll
	remove removeAttribute removeChild replaceChildren requestSubmit scrollIntoView sessionStorage setAttribute setItem
	setTimeout showModal style textContent toggle value window toFixed toLowerCase toUpperCase json text trim`)

// words corrects names that nothing has, in one file or else in all, to ones that the app or a page has.
func (s *site) words(names []string, file string) (candidates []strategy.Candidate) {
	all, known := s.find(word, word), domWords
	if file != "" {
		shown := s.find(prose, word)
		inCode := slices.DeleteFunc(all.names(), func(name string) bool { return len(shown[name]) == len(all[name]) })
		known = slices.Concat(domWords, inCode)
	}
	for _, typed := range names {
		at := slices.DeleteFunc(slices.Clone(all[typed]), func(e patch.Edit) bool { return file != "" && e.File != file })
		for _, meant := range s.neighbours(at, typed, known) {
			candidates = append(candidates, respell(at, typed, meant))
		}
	}
	return candidates
}

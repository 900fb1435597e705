// Package wiring repairs the names by which the parts of a web app find each other: paths, routes, ids, handlers and members.
// They stand in markup, templates and strings, so it works on text.
package wiring

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/repair/strategy"
)

// most is how many candidates are offered.
const most = 6

// From returns the strategy. text gives a file if it is one in which people write the app.
func From(text func(*source.Project, string) []byte) func(context.Context, *strategy.Problem) iter.Seq[strategy.Candidate] {
	return func(_ context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
		return strategy.Stages(most, func() []strategy.Candidate {
			s, d := &site{Project: p.Project, texts: map[string]string{}, pieces: map[string]int{}}, p.First()
			for _, file := range p.Project.Files() {
				if pack := p.Packs.For(file); text(p.Project, file) != nil && (pack == nil || !pack.IsTest(file)) {
					s.add(file)
				}
			}
			switch {
			case d.Kind == diag.Wiring && d.Name != "":
				return strategy.By("web-address", s.paths(d.Name))
			case d.Kind == diag.Wiring:
				return slices.Concat(strategy.By("web-element", s.elements(d.Hints)), strategy.By("web-event", s.events()),
					strategy.By("web-name", s.words(d.Hints, "")))
			case d.AtRunTime && absent.MatchString(d.Message):
				return strategy.By("web-element", s.elements(nil))
			case d.AtRunTime && d.Name != "" && (d.Kind == diag.Undefined || d.Kind == diag.Member || d.Kind == diag.Export):
				return strategy.By("web-name", s.words([]string{d.Name}, d.File))
			}
			return nil
		})
	}
}

var (
	absent = regexp.MustCompile(`of null|is not a DOM element|is not of type '(Node|Element)'`)
	piece  = regexp.MustCompile(`[A-Z]?[a-z]+`)
	digit  = regexp.MustCompile(`\d+`)
)

// A site is the texts of an app.
type site struct {
	*source.Project
	texts  map[string]string
	pieces map[string]int // how often each word stands in them, in lower case
}

func (s *site) add(file string) {
	s.texts[file] = string(s.Read(file))
	for _, word := range piece.FindAllString(s.texts[file], -1) {
		s.pieces[strings.ToLower(word)]++
	}
}

// A places holds where each of some names stands.
type places map[string]patch.Patch

// find returns the places of the last group that takes part in each match of a pattern, split into parts.
func (s *site) find(pattern, part *regexp.Regexp) places {
	found := places{}
	for _, file := range slices.Sorted(maps.Keys(s.texts)) {
		text := s.texts[file]
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			for m[len(m)-1] < 0 {
				m = m[:len(m)-2]
			}
			start, end := m[len(m)-2], m[len(m)-1]
			for _, at := range part.FindAllStringIndex(text[start:end], -1) {
				name := text[start+at[0] : start+at[1]]
				found[name] = append(found[name], patch.Edit{File: file, Start: start + at[0], End: start + at[1]})
			}
		}
	}
	return found
}

// near reports whether a name may be a slip for another. Names that differ in a number are different things.
func near(typed, meant string) bool {
	return spell.Near(typed, meant) && min(len(typed), len(meant)) > 2 && slices.Equal(digit.FindAllString(typed, -1), digit.FindAllString(meant, -1))
}

// rarer reports whether the rarest word that only one name has is rarer in the app than that of the other.
func (s *site) rarer(a, b string) bool {
	least := func(name, other string) int {
		count := 1 << 30
		for _, word := range piece.FindAllString(name, -1) {
			if !slices.Contains(piece.FindAllString(other, -1), word) {
				count = min(count, s.pieces[strings.ToLower(word)])
			}
		}
		return count
	}
	return least(a, b) < least(b, a)
}

// respell returns the candidate that writes another name at some places.
func respell(at patch.Patch, typed, meant string) strategy.Candidate {
	edits := slices.Clone(at)
	for i := range edits {
		edits[i].Text = meant
	}
	return strategy.Candidate{Patch: edits, Why: fmt.Sprintf("%s should be %s.", typed, meant), Evidence: evidence.For(evidence.Typo, "%s is near to %s.", typed, meant), Cost: min(spell.Slips(typed, meant), 3)}
}

// agree returns the candidate that makes a use and a declaration one name: the one that is more like the app's other words.
func (s *site) agree(uses, declarations places, used, declared string) strategy.Candidate {
	if len(declarations[declared]) > 0 && len(uses[declared]) == 0 && s.rarer(declared, used) {
		return respell(declarations[declared], declared, used)
	}
	return respell(uses[used], used, declared)
}

func (p places) names() []string { return slices.Sorted(maps.Keys(p)) }

// Package wiring repairs the names by which the parts of a web app find each other: paths, routes, ids, handlers and members.
// They stand in markup, templates and strings, so it works on text.
package wiring

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// most is how many candidates are offered.
const most = 6

// From returns the strategy. text gives a file if it is one in which people write the app.
func From(text func(*source.Project, string) []byte) func(context.Context, *strategy.Problem) iter.Seq[strategy.Candidate] {
	return func(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
		return strategy.Stages(most, func() []strategy.Candidate {
			s, d := &site{Project: p.Project, packs: p.Packs, texts: map[string]string{}}, p.First()
			for _, file := range p.Project.Files() {
				if pack := p.Packs.For(file); ctx.Err() == nil && text(p.Project, file) != nil && (pack == nil || !pack.IsTest(file)) {
					s.texts[file] = string(p.Project.Read(file))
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

var absent = regexp.MustCompile(`of null|is not a DOM element|is not of type '(Node|Element)'`)

// A site is the texts of an app.
type site struct {
	*source.Project
	packs lang.Packs
	texts map[string]string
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

// neighbours returns the known names that one at some places may be a slip for.
func (s *site) neighbours(at patch.Patch, typed string, known []string) []spell.Neighbour {
	if len(at) == 0 || len(typed) < 3 {
		return nil
	}
	return spell.Neighbours(typed, known, func(typed, meant string) evidence.Evidence {
		return s.packs.Typo(s.Project, at[0].File, typed, meant, domWords...)
	})
}

// respell returns the candidate that writes another name at some places.
func respell(at patch.Patch, typed string, meant spell.Neighbour) strategy.Candidate {
	edits := slices.Clone(at)
	for i := range edits {
		edits[i].Text = meant.Name
	}
	why := fmt.Sprintf("%s should be %s.", typed, meant.Name)
	return strategy.Candidate{Patch: edits, Why: why, Evidence: meant.Evidence, Cost: min(spell.Slips(typed, meant.Name), 3)}
}

// agree returns the candidate that makes a use and a declaration one name. It changes the
// declaration only if nothing uses that, and it alone of the two is a slip.
func (s *site) agree(uses, declarations places, used string, declared spell.Neighbour) strategy.Candidate {
	at := declarations[declared.Name]
	if len(uses[declared.Name]) == 0 && declared.Has(evidence.RealWords) && !declared.Has(evidence.Rival) {
		if back := s.neighbours(at, declared.Name, []string{used}); len(back) > 0 && back[0].Grade() > evidence.Guess {
			return respell(at, declared.Name, back[0])
		}
	}
	return respell(uses[used], used, declared)
}

func (p places) names() []string { return slices.Sorted(maps.Keys(p)) }

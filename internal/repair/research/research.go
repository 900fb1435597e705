// Package research looks for what others have written about a failure.
package research

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// maxSimilar is how many lines of like code are given.
const maxSimilar = 12

// A Finding is a text, where it came from, and what was asked for it.
type Finding struct{ Source, Query, Text string }

// Findings is what one attempt's research found.
type Findings []Finding

// Summary names each source and its query.
func (found Findings) Summary() string {
	var lines []string
	for _, f := range found {
		lines = append(lines, fmt.Sprintf("%s: %s", f.Source, f.Query))
	}
	return strings.Join(lines, "\n")
}

// A Researcher reads what is on the machine, and the web if it has one. A nil Researcher finds nothing.
type Researcher struct{ Web *Web }

// Look researches a problem. Each attempt, counted from 1, asks something else.
func (r *Researcher) Look(ctx context.Context, p *strategy.Problem, attempt int) (found Findings) {
	if r == nil {
		return nil
	}
	if s := p.ErrorSite(p.First()); s != nil {
		if topics := topics(s); attempt <= len(topics) {
			found = local(ctx, s, topics[attempt-1], attempt == 1)
		}
	}
	if queries := queries(p); r.Web != nil && attempt <= len(queries) {
		found = append(found, r.Web.search(ctx, queries[attempt-1])...)
	}
	return found
}

// topics returns the names that an error is about: its own, then those called on its line, then its owner.
func topics(s *lang.ErrorSite) (names []string) {
	candidates := []string{s.Error.Name}
	for _, n := range s.OnLine(s.Pack.Kinds.Identifier...) {
		if s.CallOf(n) != nil && !slices.Contains(s.Pack.Names.Builtins, n.Text()) {
			candidates = append(candidates, n.Text())
		}
	}
	for _, name := range append(candidates, s.Error.Owner, s.Error.Code) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func local(ctx context.Context, s *lang.ErrorSite, topic string, first bool) (found Findings) {
	add := func(source, query, text string) {
		if strings.TrimSpace(text) != "" {
			found = append(found, Finding{source, query, text})
		}
	}
	about := *s
	if about.Error.Name != topic {
		about.Error.Name, about.Error.Kind = topic, diag.Member
		about.Error.Owner = lang.Qualifier(about.Named()).Text()
	}
	add("the installed dependency", topic, upgrade.Notes(ctx, &about))
	if s.Pack.Explain != nil {
		if argv := s.Pack.Explain(&about); argv != nil && (first || about.Error.Code == "") {
			answer, _ := s.Ask(ctx, lang.ToolCall{Argv: argv}) // no answer, no finding
			add(strings.Join(argv[:2], " "), strings.Join(argv[2:], " "), string(answer.Stdout))
		}
	}
	var similar []string
	for f := range s.Mentioning(topic) {
		for _, n := range f.Uses(topic, f.Root) {
			if len(similar) < maxSimilar {
				line, _, _ := bytes.Cut(f.Src[f.Statement(n).Start:], []byte("\n"))
				similar = append(similar, fmt.Sprintf("%s:%d: %.200s", f.Path, f.Statement(n).Line(), line))
			}
		}
	}
	add("similar code in the project", topic, strings.Join(slices.Compact(similar), "\n"))
	return found
}

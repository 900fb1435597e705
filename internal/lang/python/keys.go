package python

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var quoted = regexp.MustCompile(`["'](\w+)["']`)

// wrongKey respells a key that stands nowhere else, as one that does.
func wrongKey(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	for _, key := range s.OnLine("string_content") {
		typed := key.Text()
		if s.Error.Type != "KeyError" || s.Error.Message != "'"+typed+"'" {
			continue
		}
		src := slices.Clone(s.Src)
		for _, file := range s.Pack.Neighbours(s.Project, s.Path) {
			if len(src) < 1<<20 {
				src = append(src, s.Project.Read(file)...)
			}
		}
		var keys []string
		for _, m := range quoted.FindAllSubmatch(src, -1) {
			keys = append(keys, string(m[1]))
		}
		// A key that the project has twice is one that the data lacks.
		if first := slices.Index(keys, typed); first >= 0 && slices.Contains(keys[first+1:], typed) {
			return nil
		}
		proposals = append(proposals, respelledAs(s, key, "key", keys)...)
	}
	return proposals
}

func respelledAs(s *lang.ErrorSite, n *tree.Node, what string, known []string) (proposals []lang.Proposal) {
	for _, meant := range s.Neighbours(n.Text(), known) {
		why := "The " + what + " " + n.Text() + " should be " + meant.Name + "."
		proposals = append(proposals, lang.Proposal{Patch: patch.Patch{s.Replace(n, "%s", meant.Name)}, Why: why, Evidence: meant.Evidence})
	}
	return proposals
}

// wrongKeyword respells a keyword argument as one of the function's parameters.
func wrongKeyword(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`(?i)unexpected keyword argument ["'](\w+)|'(\w+)' is an invalid keyword`)
	if m == nil || s.Withdrawn() {
		return nil
	}
	typed, known := m[1]+m[2], append(strings.Fields("key reverse default encoding start sep end"), s.Error.Hints...)
	for _, f := range s.WithMentioning("def ") {
		for _, d := range f.Declarations() {
			if lang.ParamList(d.Scope).Contains(d.Name) || d.Scope.Is(kinds.Class...) {
				known = append(known, d.Name.Text())
			}
		}
	}
	for _, argument := range s.Uses(typed, s.Statement(s.Node())) {
		if argument.Parent.Is("keyword_argument") && argument.Field == "name" {
			proposals = append(proposals, respelledAs(s, argument, "argument", known)...)
		}
	}
	return proposals
}

package python

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/spell"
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
		for _, m := range quoted.FindAllStringSubmatch(string(src), -1) {
			if spell.Slips(typed, m[1]) <= 1 && len(typed) > 2 {
				proposals = append(proposals, lang.Propose("The key "+typed+" should be "+m[1]+".", s.Replace(key, "%s", m[1])))
			}
		}
	}
	return proposals
}

// wrongKeyword respells a keyword argument as one of the function's parameters.
func wrongKeyword(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`(?i)unexpected keyword argument ["'](\w+)|'(\w+)' is an invalid keyword`)
	if m == nil {
		return nil
	}
	typed, known := m[1]+m[2], append(strings.Fields("key reverse default encoding start sep end"), s.Error.Hints...)
	for _, f := range s.WithMentioning("def ") {
		for _, d := range f.Declarations() {
			known = append(known, d.Name.Text())
		}
	}
	for _, argument := range s.Uses(typed, s.Statement(s.Node())) {
		for _, meant := range known {
			if argument.Parent.Is("keyword_argument") && argument.Field == "name" && spell.Near(typed, meant) {
				proposals = append(proposals, lang.Propose("The argument "+typed+" should be "+meant+".", s.Replace(argument, "%s", meant)))
			}
		}
	}
	return proposals
}

package gate

import (
	"bytes"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

var elision = regexp.MustCompile(`(?im)(#|//|/\*|<!--)[ \t.…(\[]*(` +
	`(the )?(rest|remainder) (of (the )?\w+( \w+)? ?)?(is |are |remains? |stays? |goes )?(unchanged|the same|same|as before|` +
	`omitted|here|\.\.\.|…|$)|` +
	`(\w+ ){0,2}(existing|remaining|other|previous|original) (code|functions|methods|implementation|content|` +
	`logic)( (is |are |remains? |stays? |goes )?(unchanged|the same|as before|omitted|here)| ?(\.\.\.|…))|` +
	`(\w+ ){0,2}(unchanged|omitted|truncated|same as before)( for brevity)?[ .…)\]]*(\*/|-->)?\r?$)`)

// elided refuses a comment that stands in place of code.
func elided(in *inspection) (reasons []Reason) {
	for _, f := range in.files {
		for _, h := range f.hunks {
			removes := func() bool {
				return len(bytes.Fields(f.Old[h.Start:h.End])) > 0 && !elision.Match(f.Old[h.Start:h.End])
			}
			if m := elision.FindStringIndex(h.Text); m != nil && (removes() || strings.Contains(h.Text[m[0]:m[1]], "...")) {
				line, _ := source.Position(f.New, f.landing(h)+m[0])
				reasons = append(reasons, f.refuse(line, codeCodeElided, "The comment `%s` stands in place of code.",
					brief(h.Text[m[0]:m[1]]))...)
				break
			}
		}
	}
	return reasons
}

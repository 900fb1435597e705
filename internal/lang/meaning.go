package lang

import (
	"cmp"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
)

// A Meaning gives the kind of the messages that match a pattern.
type Meaning struct {
	kind    diag.Kind
	pattern *regexp.Regexp
}

// Means makes a Meaning. The pattern sees "type: message", then the detail on
// further lines. Its groups "name" and "owner" fill those fields.
func Means(kind diag.Kind, pattern string) Meaning {
	return Meaning{kind, regexp.MustCompile(pattern)}
}

// Meanings is a list of which the first that matches counts. If none does, a
// diagnostic keeps the kind that its reader gave it.
type Meanings []Meaning

var offered = regexp.MustCompile("(?i)(?:did you mean:? ['\"`]|similar name[^`\n]*`|but does have (?:field|method) )([\\w$]+)")

func (meanings Meanings) explain(d *diag.Diagnostic) {
	text := d.Type + ": " + d.Message + "\n" + d.Detail
	for _, meaning := range meanings {
		m := meaning.pattern.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		d.Kind = meaning.kind
		for i, group := range meaning.pattern.SubexpNames() {
			switch group {
			case "name":
				d.Name = cmp.Or(d.Name, m[i])
			case "owner":
				d.Owner = cmp.Or(d.Owner, m[i])
			}
		}
		break
	}
	for _, m := range offered.FindAllStringSubmatch(text, -1) {
		d.Hints = append(d.Hints, m[1])
	}
	if d.Kind == diag.Syntax {
		d.Type, d.AtRunTime = "SyntaxError", false
	}
}

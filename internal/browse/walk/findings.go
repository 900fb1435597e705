package walk

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/browse/browser"
)

var (
	address = regexp.MustCompile(`https?://[^\s'")]+`)
	// minified matches the names that a minifier gives, which change with each build.
	minified = regexp.MustCompile(`(^|[\s(.])[\w$]{1,2}( is |\.|\()`)
	// consequence matches the errors that a missing script or a request that is never answered leads to.
	consequence = regexp.MustCompile(`^(ReferenceError|TypeError|SyntaxError)|(?i)time(d )?out|abort`)
)

// findings returns one finding for each cause of what a trail's last step has shown.
func (s *Session) findings(trail []Step, names []string, seen observation) (list []Finding) {
	last := trail[len(trail)-1]
	for _, x := range causes(seen) {
		f := s.findingOf(x)
		if f.Selector == nil && (!seen.Loaded || x.Main) {
			f.Selector = optional(last.Selector)
		}
		if !slices.ContainsFunc(list, func(other Finding) bool { return other.Fingerprint == f.Fingerprint }) {
			list = append(list, f)
		}
	}
	if seen.Dead && seen.before == (missingResources{}) {
		name := last.Label
		if strings.HasPrefix(last.Selector, "#") || name == "" {
			name = last.Selector
		}
		list = append(list, Finding{
			Severity: Major, Category: DeadButton,
			Message: fmt.Sprintf("The button %q (%s) does nothing.", last.Label, last.Selector), Selector: &last.Selector,
			Fingerprint: digest(DeadButton, diag.Valueless(name)), Names: slices.Concat(names, seen.Strays),
		})
	}
	if len(trail) == 1 && last.Key == s.front && (seen.failed || seen.page.Blank) &&
		(!seen.lacking.blocked || len(list) > 0 && seen.failed) {
		if !slices.ContainsFunc(list, func(f Finding) bool { return f.Severity == Major }) {
			list = append(list, Finding{
				Severity: Major, Category: BrokenAsset, Message: "The start page stays blank.",
				Fingerprint: digest("blank"),
			})
		}
		list[slices.IndexFunc(list, func(f Finding) bool { return f.Severity == Major })].Severity = Blocker
	}
	for i := range list {
		list[i].Start, list[i].Trail, list[i].URL = trail[0].URL, slices.Clone(trail[1:]), seen.page.URL
		if !strings.HasPrefix(seen.page.URL, "http") {
			list[i].URL = s.absolute(trail[0].URL)
		}
	}
	return list
}

// causes leaves out the symptoms that follow from others, or from what darn has blocked.
func causes(seen observation) (list []browser.Symptom) {
	if i := slices.IndexFunc(seen.Symptoms, func(x browser.Symptom) bool { return x.Main }); i >= 0 {
		return seen.Symptoms[i : i+1]
	}
	thrown := slices.ContainsFunc(seen.Symptoms, func(x browser.Symptom) bool { return x.Uncaught })
	// What was blocked by this very step has only been kept waiting, unless it was a script.
	lacking := seen.before.blocked || seen.lacking.script || seen.lacking.blocked && (seen.Loaded || len(seen.withheld) > len(seen.Blocked))
	unanswered := false
	for _, x := range seen.Symptoms {
		switch {
		case x.URL != "":
			list, unanswered = append(list, x), unanswered || x.Kind == "XHR" || x.Kind == "Fetch" || x.Kind == "Script"
		case unanswered, !x.Uncaught && (thrown || lacking):
		case lacking && (seen.lacking.blocked || consequence.MatchString(x.Message)):
		case seen.lacking.blocked && consequence.FindStringSubmatch(x.Message) != nil && consequence.FindStringSubmatch(x.Message)[1] == "":
		case seen.before.crashed && strings.Contains(x.Message, "before initialization"):
		default:
			list = append(list, x)
		}
	}
	return list
}

func (s *Session) findingOf(x browser.Symptom) Finding {
	stack := s.mapStack(x.Stack)
	f := Finding{
		Severity: Major, Category: ConsoleError, Message: x.Message, Selector: optional(x.Selector),
		Stack: optional(stack.text), Frames: stack.frames, Status: x.Status,
	}
	u, err := url.Parse(x.URL)
	if x.URL == "" || err != nil {
		if !x.Uncaught {
			f.Severity = Minor
		}
		message := address.ReplaceAllStringFunc(x.Message, resource)
		f.Fingerprint = digest(ConsoleError, diag.Valueless(minified.ReplaceAllString(message, "${1}_$2")), stack.origin)
		return f
	}
	name, where := x.URL, u.Host
	if s.Rules.Own(u) {
		name = Relative(u)
	}
	if s.Rules.Local(u) {
		where = ""
	}
	switch f.NetworkURL = &x.URL; {
	case x.Status >= 400:
		f.Category, f.Message = HTTPError, fmt.Sprintf("%s %s answers %d.", x.Method, name, x.Status)
	case x.Status == 0:
		f.Category, f.Message = RequestFailed, fmt.Sprintf("%s %s gets no answer: %s.", x.Method, name, x.Message)
	default:
		f.Category, f.Message = BrokenAsset, fmt.Sprintf("%s %s.", name, x.Message)
	}
	if x.Status < 500 && slices.Contains([]string{"Image", "Font", "Stylesheet", "Media", "Manifest", "TextTrack"}, x.Kind) {
		f.Severity = Minor
	}
	f.Fingerprint = digest(f.Category, where, resource(x.URL), fmt.Sprint(x.Status/100))
	return f
}

// resource returns what stays of an address from build to build.
func resource(address string) string {
	file, query, _ := strings.Cut(Pattern(address), "?")
	if strings.Contains(query, "=") && path.Ext(file) == "" || path.Ext(file) == ".php" {
		return file + "?" + query
	}
	return unhashed(file)
}

package walk

import (
	"fmt"
	"net/http"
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
func (d *driver) findings(trail []Step, names []string, seen observation) (list []Finding) {
	last := trail[len(trail)-1]
	for i, x := range slices.Concat(seen.Typing, causes(seen)) {
		f := d.findingOf(x, seen.Fields)
		if f.Selector == nil && (!seen.Loaded || x.Main || i < len(seen.Typing)) {
			f.Selector = optional(last.Selector)
		}
		if !slices.ContainsFunc(list, f.Is) {
			list = append(list, f)
		}
	}
	if seen.lost != nil || !slices.ContainsFunc(list, func(f Finding) bool { return f.Severity == Major }) {
		list = append(list, silentFaults(last, names, seen)...)
	}
	if len(trail) == 1 && last.Key == d.front && (seen.failed || seen.page.Blank) &&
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
		if list[i].Isolated = d.Rules.Disposable; !strings.HasPrefix(seen.page.URL, "http") {
			list[i].URL = d.absolute(trail[0].URL)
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
	lacking := seen.before.blocked || seen.lacking.script ||
		seen.lacking.blocked && (seen.Loaded || seen.refused || len(seen.withheld) > len(seen.Blocked))
	// A page may say that a save has failed before the browser does.
	unsaved := slices.ContainsFunc(seen.Symptoms, func(x browser.Symptom) bool { return x.URL != "" && x.Method != http.MethodGet })
	unanswered := false
	for _, x := range seen.Symptoms {
		switch {
		// it asks for what was not saved
		case x.URL != "" && unsaved && x.Method == http.MethodGet && (x.Kind == "XHR" || x.Kind == "Fetch") && unanswered:
		case x.URL != "":
			list, unanswered = append(list, x), unanswered || x.Kind == "XHR" || x.Kind == "Fetch" || x.Kind == "Script"
		case unanswered, !x.Uncaught && (thrown || lacking || unsaved):
		case lacking && (seen.lacking.blocked || consequence.MatchString(x.Message)):
		case seen.lacking.blocked && consequence.FindStringSubmatch(x.Message) != nil && consequence.FindStringSubmatch(x.Message)[1] == "":
		case seen.before.crashed && strings.Contains(x.Message, "before initialization"):
		default:
			list = append(list, x)
		}
	}
	return list
}

func (d *driver) findingOf(x browser.Symptom, typed []browser.Field) Finding {
	stack := d.mapStack(x.Stack)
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
		for _, field := range typed {
			if field.Mark != "" {
				message = strings.ReplaceAll(message, field.Value, "test")
			}
		}
		message = diag.Valueless(minified.ReplaceAllString(message, "${1}_$2"))
		if f.Fingerprint = digest(ConsoleError, message, stack.origin); stack.line != stack.origin {
			f.Formerly = digest(ConsoleError, message, stack.line)
		}
		return f
	}
	name, where := x.URL, u.Host
	if d.Rules.Own(u) {
		name = Relative(u)
	}
	if d.Rules.Local(u) {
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

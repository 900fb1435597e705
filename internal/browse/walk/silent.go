package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/browse/browser"
)

// silentFaults returns the findings of a step that no error and no status tells of.
func silentFaults(last Step, names []string, seen observation) (list []Finding) {
	page := pageOf(Pattern(seen.Page))
	if last.Shared {
		page = ""
	}
	switch {
	case seen.lost != nil:
		return []Finding{{
			Severity: Major, Category: DeadButton, Kind: LostSave, Selector: &seen.lost.Selector, Text: seen.lost.Value,
			Message: fmt.Sprintf("What is saved in %s on %s is gone after a reload.", named(seen.lost.Label, seen.lost.Selector),
				relative(seen.Page)),
			Fingerprint: digest(LostSave, page, seen.lost.Label),
		}}
	case seen.before != (missingResources{}):
	case seen.undone != nil:
		return []Finding{{
			Severity: Major, Category: DeadButton, Kind: LostEdit, Selector: &seen.undone.Selector, Text: seen.undone.Value,
			Message: fmt.Sprintf("What is typed into %s on %s is not kept: the old text shows again.",
				named(seen.undone.Label, seen.undone.Selector), relative(seen.Page)),
			// Each view of a list has the same editor.
			Fingerprint: digest(LostEdit, seen.undone.Label, diag.Valueless(seen.undone.Selector)),
		}}
	case seen.Cover != nil:
		if page = pageOf(Pattern(seen.Page)); seen.Cover.Fixed {
			page = ""
		}
		return []Finding{{
			Severity: Major, Category: DeadButton, Kind: Covered, Selector: &last.Selector,
			Message:     fmt.Sprintf("%s cannot be clicked, because %s covers it.", named(last.Label, last.Selector), seen.Cover.Selector),
			Fingerprint: digest(Covered, page, diag.Valueless(seen.Cover.Selector)),
		}}
	case seen.Dead:
		name := last.Label
		if strings.HasPrefix(last.Selector, "#") || name == "" {
			name = last.Selector
		}
		list = append(list, Finding{
			Severity: Major, Category: DeadButton, Selector: &last.Selector, Names: slices.Concat(names, seen.Strays),
			Message:     fmt.Sprintf("The button %q (%s) does nothing.", last.Label, last.Selector),
			Fingerprint: digest(DeadButton, diag.Valueless(name), page), Formerly: digest(DeadButton, diag.Valueless(name)),
		})
	}
	if seen.failed || seen.lacking != (missingResources{}) {
		return list
	}
	if f, ok := noSuchPage(last, seen); ok {
		return append(list, f)
	}
	return append(list, badValues(seen.page)...)
}

// meantAsError matches the links to a page that is an example of one that is not found.
var meantAsError = regexp.MustCompile(`(?i)404|not.?found|error|no.?match|nothing.here|non.?exist|not.exist|broken|missing`)

// noSuchPage returns the finding for a step that has led to an address for which the app has no page, though its server says that it has.
func noSuchPage(last Step, seen observation) (Finding, bool) {
	route, says := Route(seen.page.URL), seen.page.NotFound
	unrouted := seen.page.Bare && slices.ContainsFunc(seen.Unrouted, func(address string) bool {
		return strings.HasSuffix(route, Route(address))
	})
	moved := last.Action == "goto" || last.Action == "link" || Route(seen.Page) != route
	// A search may find nothing, and a record that has been deleted is rightly gone.
	expected := meantAsError.MatchString(last.Label+" "+last.URL) || last.Values != "" || seen.Grave || isGrave(last) || seen.refused ||
		holdsValue(seen.page.URL, seen.Fields) || seen.Filled && !unrouted && !strings.Contains(says, "404") &&
		!strings.Contains(strings.ToLower(says), "page")
	if says == "" && !unrouted || !moved || expected {
		return Finding{}, false
	}
	f := Finding{
		Severity: Major, Category: BrokenAsset, Kind: NotFound, Selector: optional(last.Selector), Text: says, NetworkURL: &seen.page.URL,
		Message: fmt.Sprintf("%s shows %q.", relative(seen.page.URL), says), Fingerprint: digest(NotFound, Pattern(seen.page.URL)),
	}
	if says == "" {
		f.Message = fmt.Sprintf("The router has no page for %s.", relative(seen.page.URL))
	} else if last.URL != "" {
		f.Fingerprint = digest(NotFound, Pattern(last.URL)) // many links may be sent on to one such page
	}
	return f, true
}

// badValues returns a finding for each word such as "undefined" that a page shows as data.
func badValues(page browser.Page) (list []Finding) {
	var words []string
	for _, junk := range page.Junk {
		if slices.Contains(words, junk.Word) {
			continue
		}
		// An element with a name of its own is the same on every page that has it.
		where, _, _ := strings.Cut(Pattern(page.URL), "?")
		if parts := strings.Split(junk.Place, "<"); junk.Shared || strings.Contains(strings.Join(parts[:min(len(parts), 2)], ""), ".") {
			where = ""
		}
		words, list = append(words, junk.Word), append(list, Finding{
			Severity: Major, Category: BrokenAsset, Kind: BadValue, Selector: &junk.Selector, Text: junk.Word,
			Message:     fmt.Sprintf("%s shows %s as data: %q.", relative(page.URL), junk.Word, junk.Text),
			Fingerprint: digest(BadValue, junk.Word, junk.Place, where),
		})
	}
	return list
}

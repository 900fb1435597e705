package walk

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/browse/browser"
)

// The words by which a form, and the page's answer to it, are understood.
var (
	saves    = regexp.MustCompile(`(?i)\b(save|update)\b`)
	adds     = regexp.MustCompile(`(?i)\b(add|create|save|post|publish)\b`)
	edits    = regexp.MustCompile(`(?i)(\b|_)(edit|settings|profile|preferences|account|change|update)`)
	makesNew = regexp.MustCompile(`(?i)(\b|_)(add|new|create|copy|duplicate|clone|invite|send|import|next|preview)(\b|_)`)
	wasSaved = regexp.MustCompile(`(?i)\b(saved|updated)\b`)
	wasAdded = regexp.MustCompile(`(?i)\b(added|created|posted|published|saved|live)\b`)
	// notYet matches an answer that refuses a save, or puts it off.
	notYet = regexp.MustCompile(`(?i)error|invalid|fail|required|must|cannot|can't|could ?n|not |already|taken|` +
		`incorrect|wrong|denied|please|` +
		`pending|review|moderat|approv|confirm|verif|queue|shortly|soon|restart|draft|demo|read.only|subscri|newsletter|waitlist|thank`)
	// fleeting matches the fields that a form does not show again.
	fleeting = regexp.MustCompile(`(?i)comment|reason|summary|message|confirm|current|\bnew\b|\btag|\badd\b|` +
		`key|token|secret|search|filter|captcha`)
	// staging matches the choices by which a new record may stay out of a list.
	staging = regexp.MustCompile(`(?im)publish|status|state|active|visib|draft|hidden|private|public|archiv|enabled|^date`)
	noun    = regexp.MustCompile(`[a-z]{4,}`)
)

// echoTime is how long an edit may take to come back from a socket or a worker, for which a step does not wait.
const echoTime = time.Second

// fullPage is the number of rows from which a list may have been cut off.
const fullPage = 10

// A save is a form that the app has taken.
type save struct {
	*observation
	label, answer string
	typed         []browser.Field // those that can be known again
	// after is the page that followed, reloaded the same once it was loaded again, and form likewise the form's page.
	after, reloaded, form browser.Contents
}

// mayHideData reports whether a symptom may be why a save does not show. A missing picture is not, nor is a script's
// error if the server has taken the form and made the page.
func (seen *observation) mayHideData(x browser.Symptom) bool {
	byServer := len(seen.Writes) > 0 && seen.Writes[0].Page
	return x.CarriesData() || x.Kind == "Script" || x.URL == "" && !byServer
}

// judgeSave loads the pages of a form that has just been saved again, and notes a value that they have lost.
func (d *driver) judgeSave(seen *observation) {
	last := seen.steps[len(seen.steps)-1]
	s := save{observation: seen, label: last.Label}
	s.typed = slices.DeleteFunc(slices.Clone(seen.Fields), func(f browser.Field) bool { return f.Mark == "" || f.Value == f.Old })
	inPlace := seen.Prefilled && (last.Press != "" || saves.MatchString(s.label))
	saved := len(seen.Writes) > 0 || saves.MatchString(s.label) || seen.Stored
	if len(s.typed) == 0 || !saved && !inPlace || seen.Loaded && len(seen.Writes) == 0 {
		return
	}
	var ok bool
	if s.after, ok = d.read("", s); !ok {
		return
	}
	s.answer = newLines(seen.Text, s.after.Text)
	if inPlace && len(s.Writes) == 0 && !s.Fetched && s.shownAsBefore(s.after) != nil {
		time.Sleep(echoTime)
		if s.after, ok = d.read("", s); ok {
			seen.undone = s.shownAsBefore(s.after)
		}
		return
	}
	if !saved || !s.accepted() {
		seen.refused = len(seen.Writes) > 0
		return
	}
	if s.reloaded, ok = d.read(s.after.URL, s); ok && s.after.URL != seen.Page {
		s.form, ok = d.read(seen.Page, s)
	} else {
		s.form = s.reloaded
	}
	if ok {
		seen.lost = cmp.Or(s.reverted(), s.vanished())
	}
	if ok && inPlace && len(s.Writes) > 0 {
		seen.lost = cmp.Or(seen.lost, s.shownAsBefore(s.reloaded))
	}
}

// read returns what a page holds, after loading it if its address is given. It reports false if all is not well with it.
func (d *driver) read(address string, s save) (browser.Contents, bool) {
	if address != "" {
		o, err := d.tab.Reload(d.absolute(relative(d.Rules.Account.Show(address))))
		lacks := slices.ContainsFunc(o.Symptoms, func(x browser.Symptom) bool {
			return x.CarriesData() || x.Uncaught && s.mayHideData(x)
		})
		if err != nil || lacks || slices.ContainsFunc(o.Blocked, func(b browser.Blocked) bool { return b.Needed }) {
			return browser.Contents{}, false
		}
	}
	contents, err := d.tab.Read(s.typed)
	contents = redact.Each(contents, d.hide)
	return contents, err == nil && (address == "" || Route(contents.URL) == Route(address))
}

// newLines returns the short lines of a text that an earlier one did not have.
func newLines(before, after string) string {
	old := strings.Split(before, "\n")
	return strings.Join(slices.DeleteFunc(strings.Split(after, "\n"), func(line string) bool {
		return len(line) > 200 || slices.Contains(old, line)
	}), "\n")
}

// accepted reports whether the app has said, or shown, that it took the form.
func (s save) accepted() bool {
	if s.after.Invalid || notYet.MatchString(s.answer) {
		return false
	}
	// A server that sends the form's page back, and no redirect, usually has something to object.
	return wasSaved.MatchString(s.answer) || s.Stored && len(s.Writes) == 0 || slices.ContainsFunc(s.Writes, func(w *browser.Write) bool {
		return w.Status/100 == 3 || w.Status/100 == 2 && w.Status != 202 && !w.Page
	})
}

func (s save) kept(f browser.Field) bool {
	return strings.Contains(s.reloaded.Held, f.Mark) || strings.Contains(s.form.Held, f.Mark)
}

func (s save) sent(methods ...string) bool {
	return slices.ContainsFunc(s.Writes, func(w *browser.Write) bool { return slices.Contains(methods, w.Method) })
}

// shownAsBefore returns a field that stood in the place of a text, if its page shows that text again and gives no reason.
func (s save) shownAsBefore(page browser.Contents) *browser.Field {
	if len(s.Blocked) > 0 || s.Alerted || page.Invalid || page.URL != s.Page || notYet.MatchString(s.answer) {
		return nil
	}
	for _, f := range s.typed {
		back := f.Old != "" && !strings.Contains(s.Text, f.Old) && strings.Contains(page.Text, f.Old)
		if back && !strings.Contains(page.Held, f.Mark) && !fleeting.MatchString(f.Label+" "+f.Selector) {
			return &f
		}
	}
	return nil
}

// reverted returns a field of a form that edits a record, which has its old value again.
func (s save) reverted() *browser.Field {
	route := Route(s.Page)
	editing := s.Prefilled && (s.sent("PUT", "PATCH") || edits.MatchString(route+" "+s.label+" "+s.form.Headings)) &&
		(saves.MatchString(s.label) || wasSaved.MatchString(s.answer)) && !makesNew.MatchString(route+" "+s.label)
	for _, f := range s.typed {
		if now, there := s.form.Values[f.Selector]; editing && there && now == f.Old && !s.kept(f) &&
			!fleeting.MatchString(f.Label+" "+f.Selector) {
			return &f
		}
	}
	return nil
}

// vanished returns a field of a new record that is not in the list to which it was added.
func (s save) vanished() *browser.Field {
	_, formShows := s.form.Values[s.typed[0].Selector]
	moved := Route(s.after.URL) != Route(s.Page)
	if slices.ContainsFunc(s.typed, s.kept) || s.reloaded.Paged || !moved && !formShows || !s.sent("POST", "PUT") && !s.Stored ||
		!adds.MatchString(s.label) && !wasAdded.MatchString(s.answer) {
		return nil
	}
	for _, f := range s.typed {
		if slices.ContainsFunc(s.after.Rows, func(row string) bool { return strings.Contains(row, f.Mark) }) {
			return &f
		}
	}
	// It never showed. That is a loss only in a short list of such records, which nothing could keep it out of.
	rows := len(s.reloaded.Rows)
	if rows == 0 || rows >= fullPage || !s.sent("POST") || staging.MatchString(s.Choices) ||
		s.Prefilled && !makesNew.MatchString(Route(s.Page)) {
		return nil
	}
	list := strings.ToLower(Route(s.after.URL) + " " + s.reloaded.Headings)
	ofThese := slices.ContainsFunc(noun.FindAllString(strings.ToLower(s.label+" "+Route(s.Page)+" "+s.Headings), -1),
		func(word string) bool {
			return !adds.MatchString(word) && strings.Contains(list, strings.TrimSuffix(word, "s"))
		})
	if moved && ofThese && Route(s.after.URL) != "/" || !moved && wasAdded.MatchString(s.answer) {
		return &s.typed[0]
	}
	return nil
}

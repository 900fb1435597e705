package merge

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/config"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
)

var (
	isChangelog = regexp.MustCompile(`(?i)^(change-?log|changes|history|news|release[-_]?notes|authors|contributors)(\.(md|` +
		`rst|txt|adoc))?$`).MatchString
	// isList matches the files in which each line stands by itself, under its first word.
	isList = regexp.MustCompile(`^(go\.mod|\.\w*ignore|.*(requirements|constraints).*\.(txt|in))$`).MatchString
	// release matches a heading with a version.
	release = regexp.MustCompile(`(?m)^(#+ .*\d|.*\d.*\r?\n[=~-]{3})`)
	// inOrder matches the keys of the lists whose items run one after another.
	inOrder  = regexp.MustCompile(`^(steps|script|before_script|after_script|commands?|tasks|run|entrypoint|args)$`).MatchString
	firstKey = regexp.MustCompile(`^\s*(?:require )?([\w!*./-]+)`)
)

// ByLines reports whether Lines can merge a file.
func ByLines(file string) bool {
	name := path.Base(file)
	return isChangelog(name) || isList(name) || slices.Contains([]string{".toml", ".yaml", ".yml", ".lock", ".sum"}, path.Ext(name))
}

// Lines is File for changelogs, lists and settings. The sides are independent if they change different lines, or only add.
func Lines(file string, src, ancestor []byte) ([]byte, error) {
	base, ours, theirs, err := versions(src, ancestor)
	if err != nil {
		return nil, err
	}
	edits := patch.Change{File: file, Old: base, New: ours}.Edits()
	for _, e := range (patch.Change{File: file, Old: base, New: theirs}).Edits() {
		at := slices.IndexFunc(edits, func(o patch.Edit) bool {
			return o.Start < e.End && e.Start < o.End || o.Start == e.Start && (o.End == o.Start) == (e.End == e.Start)
		})
		switch {
		case at < 0:
			edits = append(edits, e)
		case edits[at] == e:
		case e.Start == e.End && edits[at].Start == edits[at].End:
			if edits[at].Text, err = bothAdditions(file, edits[at].Text, e.Text); err != nil {
				return nil, err
			}
		default:
			return nil, fmt.Errorf("both sides change `%s`", firstLine(string(base[min(e.Start, edits[at].Start):])))
		}
	}
	merged, err := edits.Apply(file, base)
	if err != nil {
		return nil, errors.New("one side adds lines within what the other changes")
	}
	return merged, holdsBoth(file, base, ours, theirs, merged)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

// bothAdditions joins what the two sides put at one place. What both begin or end with is written once.
func bothAdditions(file, ours, theirs string) (string, error) {
	a, b := slices.Collect(strings.Lines(ours)), slices.Collect(strings.Lines(theirs))
	if isChangelog(path.Base(file)) {
		a, b = entries(ours), entries(theirs)
	}
	head, tail := "", ""
	// Two entries of a table may begin alike, and each needs its own beginning.
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] && !strings.HasPrefix(a[0], "[[") && !strings.HasSuffix(strings.TrimSpace(a[0]), "{") &&
		(strings.TrimSpace(a[0]) != "" || isChangelog(path.Base(file))) {
		head, a, b = head+a[0], a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] && (isChangelog(path.Base(file)) || opens(head)) {
		tail, a, b = a[len(a)-1]+tail, a[:len(a)-1], b[:len(b)-1]
	}
	ours, theirs = strings.Join(a, ""), strings.Join(b, "")
	if isChangelog(path.Base(file)) && (release.MatchString(ours) || release.MatchString(theirs)) {
		return "", errors.New("one side adds a release, so the other's entries may belong under another heading")
	}
	if path.Ext(file) == ".sum" {
		return head + strings.Join(slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))), ""), nil
	}
	return head + ours + theirs + tail, nil
}

var beginsEntry = regexp.MustCompile(`^([-*+#]|\d+[.)] |\s*$)`)

// entries splits a changelog into its blank lines, headings, paragraphs and items, each with the lines that continue it.
func entries(text string) (list []string) {
	for line := range strings.Lines(text) {
		if last := len(list) - 1; last < 0 || beginsEntry.MatchString(line) || strings.TrimSpace(list[last]) == "" {
			list = append(list, line)
		} else {
			list[last] += line
		}
	}
	return list
}

// keepsEntries refuses a changelog in which an entry that a side has written is not whole.
func keepsEntries(base, ours, theirs, merged []byte) error {
	was, now := entries(string(base)), entries(string(merged))
	for _, entry := range append(entries(string(ours)), entries(string(theirs))...) {
		if !slices.Contains(was, entry) && !slices.ContainsFunc(now, func(e string) bool { return strings.Contains(e, entry) }) {
			return fmt.Errorf("the entry `%s` would not stay whole", firstLine(entry))
		}
	}
	return nil
}

// opens reports whether a text ends with the start of a list, which both sides then close.
func opens(text string) bool { return strings.HasSuffix(strings.TrimSpace(text), "[") }

// holdsBoth checks that the merged file still says what each side has added.
func holdsBoth(file string, base, ours, theirs, merged []byte) error {
	if isChangelog(path.Base(file)) {
		return keepsEntries(base, ours, theirs, merged)
	}
	if isList(path.Base(file)) {
		return onceEach(ours, theirs, merged)
	}
	if path.Ext(file) == ".lock" {
		file += ".toml"
	}
	was, parsed := config.Parse(file, base)
	now, parses := config.Parse(file, merged)
	if parsed && !parses {
		return errors.New("the two sides do not parse together, as when both add one key")
	}
	sequences := map[string]int{}
	for i, side := range [][]byte{ours, theirs} {
		own, _ := config.Parse(file, side)
		for _, s := range own.Without(was) {
			if len(config.Settings{s}.Without(now)) > 0 {
				return fmt.Errorf("`%s` would end up under another key", s)
			}
			if at := slices.IndexFunc(s.Keys, inOrder); at >= 0 && was.Has(s.Keys[:at+1]...) && len(own) > len(was) {
				key := strings.Join(s.Keys[:at+1], ".")
				if sequences[key] |= 1 << i; sequences[key] == 0b11 {
					return fmt.Errorf("both sides add to %s, whose order may matter", key)
				}
			}
		}
	}
	return nil
}

// onceEach refuses a list that names something more often than either side does.
func onceEach(ours, theirs, merged []byte) error {
	count := func(src []byte) map[string]int {
		keys := map[string]int{}
		for line := range strings.Lines(string(src)) {
			if m := firstKey.FindStringSubmatch(line); m != nil {
				keys[strings.ToLower(m[1])]++
			}
		}
		return keys
	}
	o, t := count(ours), count(theirs)
	for key, n := range count(merged) {
		if n > max(o[key], t[key]) {
			return fmt.Errorf("both sides add %s", key)
		}
	}
	return nil
}

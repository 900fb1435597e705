package correction

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// MaxText is the length in bytes of the longest correction.
const MaxText = 4000

var (
	pathLike  = regexp.MustCompile(`[\pL\pN_./@+-]*[\pL\pN_]`)
	extension = regexp.MustCompile(`\w\w\.(py|[cm]?[jt]sx?|go|rs|java|[ch](pp)?|cc|json|toml|ya?ml|html|css)$`)
	// denial ends the words before a file that is not meant, and deniedAfter begins those after one.
	denial = regexp.MustCompile(`(?i)(\bnot|n't|\bnever|\binstead of|\brather than|\bleave|\bstop|\bwrong (file|` +
		`one)(:| is| was))( +(to|in|be|edit\w*|touch\w*|chang\w+|modify\w*|the|file))*\W*$`)
	deniedAfter = regexp.MustCompile(`(?i)^\W* (is|was)( the wrong| wrong file| fine| correct as|n't| not)`)
	listed      = regexp.MustCompile(`(?i)^\W*(or|nor|and)\W*$`)
	aboutFiles  = regexp.MustCompile(`(?i)\b(wrong|incorrect|other|another|different|not (that|this|the right)) (file|` +
		`module)\b|\b(belongs?|lives?|is|are|be|it's|defined) in \W?\S+\.\w|\b(edit|change|modify|fix|meant|touch) \W?\S+\.\w`)
	approaches = []*regexp.Regexp{
		regexp.MustCompile(`(?i)\b(?:don't|do not|never|stop) us(?:e|ing) (?P<not>[^,;.!]+(?:\.\w+)*)(?:.*?\b(?:use|try) (?P<use>.+))?`),
		regexp.MustCompile(`(?i)\b(?:instead of|rather than) (?P<not>[^,;]+)[,;] (?:use |try )?(?P<use>.+)`),
		regexp.MustCompile(`(?i)\b(?:use|try|prefer) (?P<use>.+?)[,;]? (?:and |but )?(?:not|instead of|rather than) (?P<not>.+)`),
		regexp.MustCompile(`(?i)(?P<use>\w.+?),? (?:instead of|rather than) (?P<not>.+)`),
		regexp.MustCompile(`(?i)\b(?:use|try) (?P<use>.+?) instead\b|\b(?:wrong|different) (?:approach|way)\W+(?P<use>\w+ .+)`),
	}
	assumption = regexp.MustCompile(`(?i)\b(?:actually|in fact|in reality|wrong assumption|you(?:'re| are)? assum\w+)\b\W*`)
	filler     = regexp.MustCompile(`(?i)\b(no|not|that|this|it|s|is|was|wrong|right|the|a|an|something|else|another|` +
		`different|way|one|thing|never|mind|t|isn|quite|correct)\b|[^\pL\pN]+`)
)

// Parse tells what kind of correction a text is, given the project's files. It has Questions if it is too vague to act on.
func Parse(text string, files []string) Correction {
	c := Correction{Type: Generic, Text: strings.TrimSpace(text)}
	text = strings.Join(strings.Fields(strings.NewReplacer("’", "'", "\uFEFF", "").Replace(text)), " ")
	c.readFiles(text, files)
	use, not := approach(text)
	switch {
	case aboutFiles.MatchString(text) && (use+not == "" || namesOnly(use, not)) || len(c.Wrong) > 0:
		c.Type = File
		return c
	case says(use) || says(not):
		c.Type, c.Use, c.Not = Approach, use, not
	case assumption.MatchString(text) && says(assumption.ReplaceAllString(text, "")):
		c.Type, c.Use = Assumption, strings.TrimSpace(assumption.ReplaceAllString(text, ""))
	default:
		return Correction{Type: Generic, Text: c.Text, Questions: []string{
			`Is it the wrong file? Name the right one: "Wrong file! The rate is in rates.py".`,
			`Is it the wrong approach? Say which to take: "Use a lookup table, not a constant".`,
			`Is an assumption wrong? Say what holds: "Actually the rate is per box".`,
		}}
	}
	c.Right, c.Questions = nil, nil
	return c
}

func says(text string) bool { return filler.ReplaceAllString(text, "") != "" }

func namesOnly(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return text != "" && !extension.MatchString(text) })
}

// approach returns what to use and what not to, as far as the text says.
func approach(text string) (use, not string) {
	for _, pattern := range approaches {
		if m := pattern.FindStringSubmatchIndex(text); m != nil {
			parts := map[string]string{}
			for i, name := range pattern.SubexpNames() {
				if m[2*i] >= 0 {
					parts[name] = strings.Trim(strings.TrimSuffix(strings.Trim(text[m[2*i]:m[2*i+1]], " .!"), " instead"), "`\"'")
				}
			}
			return parts["use"], parts["not"]
		}
	}
	return "", ""
}

// readFiles sorts the files that a text names into right and wrong.
func (c *Correction) readFiles(text string, files []string) {
	// A path with blanks is found as a whole.
	spans := pathLike.FindAllStringIndex(text, -1)
	for _, file := range files {
		if at := strings.Index(text, file); at >= 0 && pathLike.FindString(file) != file {
			spans = append(slices.DeleteFunc(spans, func(s []int) bool {
				return s[1] > at && s[0] < at+len(file)
			}), []int{at, at + len(file)})
		}
	}
	slices.SortFunc(spans, func(a, b []int) int { return a[0] - b[0] })
	lastWrong := -1
	for _, span := range spans {
		name := path.Clean(text[span[0]:span[1]])
		matches := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			return !strings.ContainsAny(name, "./") && file != name || !strings.HasSuffix("/"+file, "/"+name) &&
				(name[0] != '/' || !strings.HasSuffix(name, "/"+file))
		})
		if slices.Contains(matches, name) {
			matches = []string{name}
		}
		switch {
		case len(matches) > 1:
			c.Questions = append(c.Questions,
				fmt.Sprintf("Which %s is meant: %s?", name, strings.Join(matches[:min(len(matches), 5)], ", ")))
		case len(matches) == 0 && extension.MatchString(name):
			c.Questions = append(c.Questions, fmt.Sprintf("The project has no file %s. Which one is meant?", name))
		case len(matches) == 0:
		case denial.MatchString(text[:span[0]]) || deniedAfter.MatchString(text[span[1]:]) ||
			lastWrong >= 0 && listed.MatchString(text[lastWrong:span[0]]):
			c.Wrong, lastWrong = append(c.Wrong, matches[0]), span[1]
		default:
			c.Right = append(c.Right, matches[0])
		}
	}
}

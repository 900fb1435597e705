package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/spell"
)

// Lengths in bytes.
const (
	// gram is that of the pieces by which secrets are looked up.
	gram = 4
	// minSecret is that of the shortest secret that is hidden wherever it stands.
	minSecret = 6
	// minFragment is that of the shortest part of a secret that is hidden, if it looks random.
	minFragment = 8
	// minPhrase is that from which even plain words or digits are too rare to be there by chance.
	minPhrase = 12
)

// An index finds secrets and their fragments in a text, in one pass.
type index struct {
	needles map[needle]bool
	grams   map[[gram]byte][]position
}

// A needle is one way in which a secret is written.
type needle struct {
	text string
	// context is the length of what must stand before the secret and is not hidden, such as `password: `.
	context int
}

// A position is an offset in a needle.
type position struct {
	*needle
	offset int
}

// add notes a secret in each of its encodings. It does so line by line, so that a redacted text keeps its lines.
func (x *index) add(secret string) {
	for line := range strings.Lines(secret) {
		line = strings.TrimSpace(line)
		if len(line) < minSecret || x.needles[needle{text: line}] || strings.Contains(line, markWord) {
			continue
		}
		for _, text := range encodings(line) {
			x.put(needle{text: text})
		}
	}
}

// addAfter notes a secret that is so common a word that it is hidden only after a context.
func (x *index) addAfter(context, secret string) {
	if !strings.Contains(secret, "\n") {
		x.put(needle{context + secret, len(context)})
	}
}

func (x *index) put(n needle) {
	if x.needles == nil {
		x.needles, x.grams = map[needle]bool{}, map[[gram]byte][]position{}
	}
	if x.needles[n] {
		return
	}
	n.text = strings.Clone(n.text)
	x.needles[n] = true
	// A needle with a context counts only whole, so its first piece is enough.
	for i := 0; i+gram <= len(n.text) && (i == 0 || n.context == 0); i++ {
		key := gramAt(n.text, i)
		x.grams[key] = append(x.grams[key], position{&n, i})
	}
}

func gramAt(text string, i int) (key [gram]byte) {
	copy(key[:], text[i:])
	return key
}

// encodings returns a secret as it is, as in a URL, as in a string literal or JSON, and as in base64.
func encodings(secret string) []string {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	inJSON, _ := json.Marshal(secret) // a string always encodes
	inQuery, inLiteral := url.QueryEscape(secret), inner(strconv.Quote(secret))
	inPath := strings.ReplaceAll(inQuery, "+", "%20")
	forms := []string{
		secret, inQuery, inPath, strings.ReplaceAll(inPath, "%2F", "/"), url.PathEscape(secret),
		inLiteral, strings.ReplaceAll(inLiteral, "/", `\/`), inner(strconv.QuoteToASCII(secret)), inner(string(inJSON)),
	}
	// Three bytes make four characters, so there are three alignments. The characters at both ends also depend
	// on the secret's neighbours, and are left out.
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for before := range 3 {
			text := encoding.EncodeToString(append(make([]byte, before), secret...))
			forms = append(forms, text[(before*8+5)/6:(before+len(secret))*8/6])
		}
	}
	return forms
}

// search returns the parts of a text to hide. They may overlap.
func (x *index) search(text string) (spans []span) {
	for i := 0; i+gram <= len(text) && len(x.grams) > 0; i++ {
		for _, p := range x.grams[gramAt(text, i)] {
			if i > 0 && p.offset > 0 && text[i-1] == p.text[p.offset-1] {
				continue // this match began earlier
			}
			length := gram
			for i+length < len(text) && p.offset+length < len(p.text) && text[i+length] == p.text[p.offset+length] {
				length++
			}
			if s := wholeRunes(text, span{i, i + length}); p.reveals(text, s) {
				spans = append(spans, span{s.start + p.context, s.end})
			}
		}
	}
	return spans
}

func wholeRunes(text string, s span) span {
	for s.start < s.end && !utf8.RuneStart(text[s.start]) {
		s.start++
	}
	for s.start < s.end && s.end < len(text) && !utf8.RuneStart(text[s.end]) {
		s.end--
	}
	return s
}

// cut is how test runners show that they have shortened a value.
const cut = `(\.\.\.|…|\[\d+ chars\])`

var (
	cutBefore = regexp.MustCompile(cut + `$`)
	cutAfter  = regexp.MustCompile(`^` + cut)
	// These match what makes a word part of a longer name, a path or an address.
	joinedBefore = regexp.MustCompile(`(^|[^\\])\w$|/$|\w[.-]$`)
	joinedAfter  = regexp.MustCompile(`^(\w|/|[.-]\w|://)`)
	letters      = regexp.MustCompile(`^[\pL _.-]+$`)
	digits       = regexp.MustCompile(`^\d+$`)
)

// reveals reports whether a part of a text, which matches the needle from this position on, gives a secret away.
func (p position) reveals(text string, s span) bool {
	const near = 16
	found, before, after := text[s.start:s.end], text[max(s.start-near, 0):s.start], text[s.end:min(s.end+near, len(text))]
	switch {
	case p.context > 0:
		return found == p.text && !joinedAfter.MatchString(after)
	case found != p.text:
		if len(found) >= minFragment && noise(found) >= minSecret || len(found) >= minPhrase && 2*len(found) > len(p.text) {
			return true
		}
		isEnd := p.offset == 0 && cutAfter.MatchString(after) || strings.HasSuffix(p.text, found) && cutBefore.MatchString(before)
		return isEnd && (len(found) > minSecret || noise(found) >= gram-1)
	case len(found) >= minPhrase:
		return true
	case digits.MatchString(found):
		return !digits.MatchString(before[max(len(before)-1, 0):]) && !digits.MatchString(after[:min(len(after), 1)])
	case letters.MatchString(found):
		// A text that is one word is a status or the like, which programs read.
		return found != text && !joinedBefore.MatchString(before) && !joinedAfter.MatchString(after)
	}
	return true
}

// noise counts the letters and digits of a text that are in no word of the dictionary.
func noise(text string) (count int) {
	for _, word := range spell.Words(text) {
		if len(word) < 3 || !spell.IsWord(word) {
			count += len(word)
		}
	}
	return count
}

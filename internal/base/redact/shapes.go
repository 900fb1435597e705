package redact

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/darn/darn/internal/base/regexp"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// knownShapes returns the tokens and keys in a text that gitleaks' rules know.
func knownShapes(text string) (secrets []string) {
	lower := lowerASCII(text)
	for _, rule := range rules() {
		if rule.Path == "" {
			for _, part := range rule.near(text, lower) {
				secrets = append(secrets, rule.find(part)...)
			}
		}
	}
	return secrets
}

// A rule is one of gitleaks'. Its pattern is compiled when a text first has one of its keywords.
type rule struct {
	ID, Regex string
	Path      string // set if it holds only in files of some names
	Entropy   float64
	Keywords  []string
	pattern   func() *regexp.Regexp
}

var rules = sync.OnceValue(func() []rule {
	var file struct{ Rules []rule }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		panic(err) // it is compiled in
	}
	for i, r := range file.Rules {
		file.Rules[i].pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(r.Regex) })
	}
	return file.Rules
})

// near returns the parts of a text that a rule must read: the lines with one of its keywords, each with the next.
// A key in PEM has any number of lines.
func (r rule) near(text, lower string) (parts []string) {
	done := 0
	for _, at := range slices.Sorted(occurrences(lower, r.Keywords...)) {
		if strings.HasPrefix(lower[at:], "-----begin") {
			return []string{text}
		}
		if at < done {
			continue
		}
		start := strings.LastIndexByte(text[:at], '\n') + 1
		line, rest, _ := strings.Cut(text[start:], "\n")
		next, _, _ := strings.Cut(rest, "\n")
		parts, done = append(parts, line+"\n"+next), start+len(line)
	}
	return parts
}

var onlyWords = regexp.MustCompile(`^[A-Za-z_.-]+\d{0,3}$`)

func (r rule) find(text string) (secrets []string) {
	for _, m := range r.pattern().FindAllStringSubmatch(text, -1) {
		// The secret is the first group that matched, or else all.
		secret := m[max(slices.IndexFunc(m[1:], func(group string) bool { return group != "" })+1, 0)]
		if entropy(secret) > r.Entropy && (!strings.HasPrefix(r.ID, "generic") || !onlyWords.MatchString(secret)) {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

// entropy is Shannon's, in bits for each character.
func entropy(text string) (bits float64) {
	counts := map[rune]float64{}
	for _, r := range text {
		counts[r]++
	}
	for _, count := range counts {
		share := count / float64(len(text))
		bits -= share * math.Log2(share)
	}
	return bits
}

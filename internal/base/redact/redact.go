// Package redact takes secrets out of all that darn sends or logs.
package redact

import (
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/darn/darn/internal/base/source"
)

// shortest is the length of the shortest value that is known as a secret by its name alone.
const shortest = 6

// A Redactor puts a numbered mark in place of each secret. It is safe for concurrent use.
type Redactor struct {
	mu      sync.Mutex
	secrets []string // a mark's number is its index, from 1
}

var (
	secretName = regexp.MustCompile(`(?i)token|secret|passw|passphrase|credential|private|(api|access|signing|license)_?key|_key$|_pass$|_pwd$|_dsn$|authorization|cookie`)
	setting    = regexp.MustCompile(`(?m)^\x{FEFF}?\s*(?:export +)?([\w.-]+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(\S.*?)(?:\s+#.*)?\s*$)`)
	password   = regexp.MustCompile(`\w://[^\s/:@]*:([^\s/@]+)@`)
	mark       = regexp.MustCompile(`\[REDACTED-(\d+)\]`)
)

// New returns a Redactor that knows the secrets of an environment, and of the
// .env files in a folder of a project and above it.
func New(environ []string, project *source.Project, dir string) *Redactor {
	r := &Redactor{}
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); secretName.MatchString(name) && !strings.HasPrefix(value, "/") {
			r.learn(value)
		}
	}
	for ; ; dir = path.Dir(dir) {
		for _, suffix := range []string{"", "rc", ".local", ".test", ".development", ".production", ".staging"} {
			for _, m := range setting.FindAllStringSubmatch(string(project.Read(path.Join(dir, ".env"+suffix))), -1) {
				if value := m[2] + m[3] + m[4]; secretName.MatchString(m[1]) || len(value) >= 12 && entropy(value) >= 3.5 && !strings.Contains(value, "://") {
					r.learn(value)
				}
			}
		}
		if dir == "." {
			return r
		}
	}
}

// learn notes a secret line by line, so that a redacted text keeps its lines.
func (r *Redactor) learn(secret string) {
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= shortest && !slices.Contains(r.secrets, line) && strings.Trim(line, "0123456789") != "" {
			r.secrets = append(r.secrets, line)
		}
	}
}

// Text returns a text with marks for its secrets.
func (r *Redactor) Text(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range password.FindAllStringSubmatch(text, -1) {
		r.learn(m[1])
	}
	lower := strings.ToLower(text)
	for _, rule := range rules() {
		if slices.ContainsFunc(rule.Keywords, func(word string) bool { return strings.Contains(lower, word) }) {
			for _, secret := range rule.find(text) {
				r.learn(secret)
			}
		}
	}
	// One secret may begin with another.
	var pairs []string
	for _, secret := range slices.SortedFunc(slices.Values(r.secrets), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, secret, fmt.Sprintf("[REDACTED-%d]", slices.Index(r.secrets, secret)+1))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Restore puts back the secrets of a text that is to replace part of a file. It
// reports false if a mark stands for one that the file does not have already.
func (r *Redactor) Restore(text string, file []byte) (restored string, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ok = true
	restored = mark.ReplaceAllStringFunc(text, func(m string) string {
		var n int
		_, _ = fmt.Sscanf(m, "[REDACTED-%d]", &n) // it has matched
		if 0 < n && n <= len(r.secrets) && strings.Contains(string(file), r.secrets[n-1]) {
			return r.secrets[n-1]
		}
		ok = ok && strings.Contains(string(file), m)
		return m
	})
	return restored, ok
}

// A rule is one of gitleaks'. Its pattern is compiled when a text first has one of its keywords.
type rule struct {
	ID, Regex string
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

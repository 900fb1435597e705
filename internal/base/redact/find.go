package redact

import (
	"encoding/base64"
	"hash/maphash"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/spell"
)

// The ends of the names under which secrets are kept. People choose passwords, so those may be plain words.
const (
	passwordName = `passw(?:or)?d|passphrase|secret|pwd|(?:\b|_)pass`
	tokenName    = `token|(?:api|access|secret|private|signing|license|encryption)[_-]?key`
)

var (
	isPassword = regexp.MustCompile(`(?i)(` + passwordName + `)\d*$`)
	// A variable is secret by any part of its name, unless the name says that it only describes a secret.
	secretVariable = regexp.MustCompile(`(?i)` + passwordName + `(_|$)|` + tokenName +
		`|passw|secret|credential|_private|_key$|_pin$|_dsn$|_auth$|authorization|cookie|(web|deploy_)hook`)
	describing = regexp.MustCompile(`(?i)^(old)?pwd$|askpass|tokeniz|(max|min|num)_|` +
		`_(file|path|dir|name|type|host|port|domain|header|ttl|age|timeout|seconds|ms|length|size|limit|expir\w+)$`)

	// assignment matches a secret's name with a value, in most languages and formats. Its groups are the name,
	// the operator, and the value: in double quotes, in single quotes, or bare.
	assignment = regexp.MustCompile(`(?i)^([\w-]*(?:` + passwordName + `|` + tokenName + `)\d*)\\?["']?\]?` +
		`((?:\[\]|: *&?[\w.]+| string)? *(?:=>|:=|={1,3})|:|\s+value:|[,(> ])[ \t]*` +
		`(?:[brf]?\\?"((?:\\[^"\n]|[^"\\\n])*)|[br]?'([^'\n]*)|([^\s"'\x60\\&;,<]+))`)
	inURL    = regexp.MustCompile(`^(://[^\s/:@]*:)([^\s/"']+)@`)
	inHeader = regexp.MustCompile(`^\w+ +([\w+/.~-]{8,})`)
	urlPart  = regexp.MustCompile(`[\w+-]{12,}`)
	escaped  = regexp.MustCompile(`(%[0-9A-Fa-f]{2})+`)

	// placeholder matches what stands for no value, or for one that is kept elsewhere.
	placeholder = regexp.MustCompile(`(?i)^(\$\{.*\}|<[\w -]*>|[*x.-]*|true|false|null|none|undefined)$`)
	// notLiteral also matches a template, a type, a right, or the code between two strings.
	notLiteral = regexp.MustCompile(placeholder.String() + `|\$[{(]|\{\{|^[\s,;.)\]]|\s$|` +
		`^(\$[a-z_]+|\{.*\}|%[(\w)]+%?|str|string|required|optional|write|read)$|\[` + markWord)
	// expression matches a bare value that is code, and identifier one that may be.
	expression = regexp.MustCompile(`[(\[{]|^[*!$@]?\w+((\??\.|->|::)\w+)+\W*$`)
	identifier = regexp.MustCompile(`^[*!$@]?[\pL_]+\d?\W*$`)
	// label matches a message or a constant's name, which may be about a secret without being one.
	label = regexp.MustCompile(` |^[A-Z\d]+(_[A-Z\d]+)+$`)
	// stock matches the passwords of examples, which are also the names of other things.
	stock = regexp.MustCompile(`(?i)^(postgres|localhost|default|example|testing)$`)
)

// find learns the secrets that a text shows by their shape or their name, also where it has encoded them.
func (r *Redactor) find(text string) {
	hash := maphash.String(r.seed, text)
	if len(text) < minSecret || r.searched[hash] {
		return
	}
	r.searched[hash] = true
	for _, text := range append(decodings(text), text) {
		r.findNamed(text, false)
		for _, secret := range knownShapes(text) {
			r.index.add(secret)
		}
	}
}

// decodings returns what a text has in base64 or with a URL's escapes.
func decodings(text string) (texts []string) {
	for run := range strings.FieldsFuncSeq(text, outsideBase64) {
		if len(run) < 2*minPhrase {
			continue
		}
		run = strings.ReplaceAll(strings.ReplaceAll(run, "-", "+"), "_", "/")
		for skip := range 4 {
			// What comes before an error is decoded, and the first bytes may be of something else.
			plain, _ := base64.RawStdEncoding.DecodeString(run[skip:])
			if utf8.Valid(plain[len(plain)/4:]) {
				texts = append(texts, string(plain))
			}
		}
	}
	if escaped.MatchString(text) {
		texts = append(texts, escaped.ReplaceAllStringFunc(text, func(escapes string) string {
			plain, _ := url.PathUnescape(escapes) // it has matched
			return plain
		}))
	}
	return texts
}

// findInVariable learns the secret of an environment variable, if it has one.
func (r *Redactor) findInVariable(name, value string) {
	r.findNamed(value, false)
	if !secretVariable.MatchString(name) || describing.MatchString(name) || placeholder.MatchString(value) {
		return
	}
	switch {
	case strings.Contains(value, "://"):
		for _, part := range urlPart.FindAllString(value, -1) {
			if noise(part) >= minFragment {
				r.index.add(part)
			}
		}
	case isPath(value):
	case r.isName(value):
		r.index.addAfter(name+"=", value)
	default:
		r.index.add(value)
	}
}

// findNamed learns the values that a text gives to secret names. In a file of settings, a bare value is no code.
// Patterns are slow, so each is tried only where one of its words stands.
func (r *Redactor) findNamed(text string, settings bool) {
	const maxName, maxValue = 100, 1000
	lower := lowerASCII(text)
	from := func(start int) string { return text[start:min(start+maxValue, len(text))] }
	for at := range occurrences(lower, "://") {
		if m := inURL.FindStringSubmatch(from(at)); m != nil && !notLiteral.MatchString(m[2]) {
			r.learn(m[1], m[2])
		}
	}
	for at := range occurrences(lower, "bearer ", "basic ") {
		if m := inHeader.FindStringSubmatch(from(at)); m != nil && isRandom(m[1]) {
			r.index.add(m[1])
		}
	}
	for at := range occurrences(lower, "pass", "pwd", "secret", "token", "key") {
		near := max(at-maxName, 0)
		before := strings.TrimRightFunc(text[near:at], func(r rune) bool { return inName(r) || r == '-' })
		if m := assignment.FindStringSubmatch(from(near + len(before))); m != nil {
			r.findAssigned(m, settings, strings.TrimRight(before, "?&;") != before)
		}
	}
}

// findAssigned judges a match of assignment. inQuery is true if it follows a separator of URLs or connection strings.
func (r *Redactor) findAssigned(m []string, settings, inQuery bool) {
	name, operator, value, bare := strings.ToLower(m[1]), m[2], m[3]+m[4]+m[5], m[5] != ""
	context, isFlag := strings.TrimSuffix(m[0], value), strings.HasPrefix(name, "--")
	// After a comma, a bracket or a blank, a string is as often the next of a list of names.
	assigns := strings.ContainsAny(operator, "=:") || operator == ">" && settings || operator == " " && isFlag
	hasDigit := strings.ContainsAny(value, "0123456789")
	switch {
	case len(value) < gram || notLiteral.MatchString(value) || isPath(value) || strings.Contains(value, "://"):
	case strings.HasSuffix(name, "pwd") && value[0] == '/':
	case !assigns && (bare || !hasDigit || strings.Contains(value, " ")):
	case label.MatchString(value) && secretVariable.MatchString(value):
	case bare && !settings && (name == "pass" || expression.MatchString(value)):
	case !isPassword.MatchString(name):
		if isRandom(value) {
			r.index.add(value)
		}
	case !bare || settings || isRandom(value) || (inQuery || isFlag) && operator == "=":
		r.learn(context, value)
	case !identifier.MatchString(value) || operator == ":" && hasDigit:
		r.index.addAfter(context, value)
	}
}

// isRandom reports whether a value looks made by a machine.
func isRandom(value string) bool {
	if letters.MatchString(value) {
		return noise(value) >= 2*minFragment
	}
	return noise(value) >= minFragment && !strings.Contains(value, " ")
}

// learn notes a password. One that ordinary text has too is hidden only where it follows its context.
func (r *Redactor) learn(context, password string) {
	if r.isName(password) || spell.IsWord(strings.ToLower(password)) {
		r.index.addAfter(context, password)
	} else {
		r.index.add(password)
	}
}

// isName reports whether a value is too short to tell from other text, or names something else too.
func (r *Redactor) isName(value string) bool {
	return len(value) < minSecret || r.fileNames[value] || stock.MatchString(value) ||
		letters.MatchString(value) && secretVariable.MatchString(value) && noise(value) < minSecret && len(spell.Words(value)) < 3
}

// isPath reports whether a value names a file: one in a folder that exists, or one whose name is not random.
func isPath(value string) bool {
	if !slices.ContainsFunc([]string{"/", "./", "../", "~/"}, func(start string) bool { return strings.HasPrefix(value, start) }) {
		return false
	}
	dir := filepath.Dir(value)
	if dir == "/" {
		_, err := os.Stat(value)
		return err == nil
	}
	_, err := os.Stat(dir)
	return err == nil || noise(value) < minFragment
}

// occurrences yields the offsets in a text at which one of some words begins.
func occurrences(text string, words ...string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, word := range words {
			for at := 0; ; at += len(word) {
				i := strings.Index(text[at:], word)
				if i < 0 {
					break
				}
				if at += i; !yield(at) {
					return
				}
			}
		}
	}
}

// lowerASCII keeps offsets, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func inName(r rune) bool {
	return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func outsideBase64(r rune) bool { return !inName(r) && r != '+' && r != '/' && r != '-' }

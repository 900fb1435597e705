package redact

import (
	"encoding/base64"
	"hash/maphash"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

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

	// assignment matches a secret's name with a value, in most languages and formats. Its groups are what stands before
	// the name, the name, the operator, and the value: in double quotes, in single quotes, or bare.
	assignment = regexp.MustCompile(`(?i)([?&;]|--)?([\w.]*(?:` + passwordName + `|` + tokenName + `)\d*)\\?["']?\]?` +
		`((?:\[\]|: *&?[\w.]+| string)? *(?:=>|:=|={1,3})|:|\s+value:|[,(> ])[ \t]*` +
		`(?:[brf]?\\?"((?:\\[^"\n]|[^"\\\n])*)|[br]?'([^'\n]*)|([^\s"'&;,<]+))`)
	inURL    = regexp.MustCompile(`(://[^\s/:@]*:)([^\s/"']+)@`)
	inHeader = regexp.MustCompile(`(?i)\b(?:bearer|basic) +([\w+/.~-]{8,})`)
	urlPart  = regexp.MustCompile(`[\w+-]{12,}`)
	encoded  = regexp.MustCompile(`[\w+/-]{24,}`)
	escaped  = regexp.MustCompile(`(%[0-9A-Fa-f]{2})+`)

	// placeholder matches what stands for no value, or for one that is kept elsewhere.
	placeholder = regexp.MustCompile(`(?i)^(\$\{.*\}|<[\w -]*>|[*x.-]*|true|false|null|none|undefined)$`)
	// notLiteral also matches a template, a type, a right, or the code between two strings.
	notLiteral = regexp.MustCompile(placeholder.String() + `|\$[{(]|\{\{|^[\s,;.)\]]|\s$|` +
		`^(\$[a-z_]+|\{.*\}|%[(\w)]+%?|str|string|required|optional|write|read)$|\[` + markWord)
	// expression matches a bare value that is code, and identifier one that may be.
	expression = regexp.MustCompile(`[(\[{]|^[*!$@]?\w+((\??\.|->|::)\w+)+\W*$`)
	identifier = regexp.MustCompile(`^[*!$@]?[\pL_]+\d?\W*$`)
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
	for _, run := range encoded.FindAllString(text, -1) {
		run = strings.NewReplacer("-", "+", "_", "/").Replace(run)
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
	r.findInURLs(value)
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

func (r *Redactor) findInURLs(text string) {
	for _, m := range inURL.FindAllStringSubmatch(text, -1) {
		if !notLiteral.MatchString(m[2]) {
			r.learn(m[1], m[2])
		}
	}
}

// findNamed learns the values that a text gives to secret names. In a file of settings, a bare value is no code.
func (r *Redactor) findNamed(text string, settings bool) {
	for _, part := range telling(text) {
		r.findInURLs(part)
		for _, m := range inHeader.FindAllStringSubmatch(part, -1) {
			if isRandom(m[1]) {
				r.index.add(m[1])
			}
		}
		for _, m := range assignment.FindAllStringSubmatch(part, -1) {
			r.findAssigned(m, settings)
		}
	}
}

// findAssigned judges a match of assignment.
func (r *Redactor) findAssigned(m []string, settings bool) {
	inArgument, name, operator, bare := m[1] != "", strings.ToLower(m[2]), m[3], m[6] != ""
	value := m[4] + m[5] + m[6]
	context := strings.TrimSuffix(m[0], value)[len(m[1]):]
	// After a comma, a bracket or a blank, a string is as often the next of a list of names.
	assigns := strings.ContainsAny(operator, "=:") || operator == ">" && settings || operator == " " && m[1] == "--"
	hasDigit := strings.ContainsAny(value, "0123456789")
	switch {
	case len(value) < gram || notLiteral.MatchString(value) || isPath(value) || strings.Contains(value, "://"):
	case strings.HasSuffix(name, "pwd") && value[0] == '/':
	case !assigns && (bare || !hasDigit || strings.Contains(value, " ")):
	case strings.Contains(value, " ") && secretVariable.MatchString(value): // a label, or a message
	case bare && !settings && (name == "pass" || expression.MatchString(value)):
	case !isPassword.MatchString(name):
		if isRandom(value) {
			r.index.add(value)
		}
	case !bare || settings || isRandom(value) || inArgument && operator != " ":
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

var hints = []string{"pass", "pwd", "secret", "token", "key", "://", "bearer ", "basic "}

// telling returns the lines of a text that may name a secret, so that the patterns need not read the others.
// A line comes with the next one if that gives its value, as in a list of variables in YAML.
func telling(text string) (parts []string) {
	const maxLine = 1 << 16
	lines := strings.SplitAfter(text, "\n")
	for i, line := range lines {
		lower := strings.ToLower(line[:min(len(line), maxLine)])
		if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		if i+1 < len(lines) && strings.HasPrefix(strings.TrimSpace(lines[i+1]), "value:") {
			line += lines[i+1]
		}
		parts = append(parts, line[:min(len(line), maxLine)])
	}
	return parts
}

package lang

import "github.com/darn/darn/internal/base/regexp"

// Runtime says how a language's programs decide things and meet what is absent.
type Runtime struct {
	// Spellings gives the usual form of the words that the language spells otherwise:
	// "!", "&&", "||", "==", "true", "false" and "null".
	Spellings map[string]string
	// Variable matches code that reads an environment variable. Its last group that matches is the name.
	Variable *regexp.Regexp
	// NullError matches the type and message of a crash on a null.
	NullError *regexp.Regexp
	// NullGuards holds the tokens, beside "null", with which code puts up with one.
	NullGuards []string
}

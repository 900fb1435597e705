package lang

import (
	"bytes"
	"path"
	"regexp"
	"slices"
)

// headLength is how far into a file the mark of a generator is looked for, in bytes.
const headLength = 2048

var (
	generatedMark = regexp.MustCompile(`(?im)^(?:\x{FEFF})?\s*(?://+!?|#|/?\*+|<!--|--|""")\s*(?:code generated .*do not edit|(?:this \w+ (?:is|was|has been) )?(?:auto-?|automatically )generated\b|.*@generated\b|(?:this \w+ (?:is|was) )?generated (?:by|from|file|code)\b.*(?:\n.*){0,3}do not (?:edit|modify)|do not (?:edit|modify).*(?:\n.*){0,3}generated)`)
	lockFiles     = []string{"go.sum", "Cargo.lock", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "uv.lock", "poetry.lock"}
)

// Generated reports whether a program writes the file: it says so at its top, or is a lock file.
func Generated(file string, src []byte) bool {
	head := src[:min(len(src), headLength)]
	return slices.Contains(lockFiles, path.Base(file)) || bytes.Contains(bytes.ToLower(head), []byte("generated")) && generatedMark.Match(head)
}

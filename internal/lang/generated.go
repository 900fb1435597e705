package lang

import (
	"path"
	"slices"

	"github.com/darn/darn/internal/base/regexp"
)

// headLength is how far into a file the mark of a generator is looked for, in bytes.
const headLength = 2048

var (
	// A generator's own source has the mark too, but after its first line of code.
	firstCode = regexp.MustCompile(`(?m)^(?:package|import|from \S+ import|use|const|def|func|fn|` +
		`class|export|var|let|#include)\b|^\w+ = `)
	generatedMark = regexp.MustCompile(`(?is)@generated\b|\b(?:auto-?|automatically )generated\b(?: (?:by|from|file|` +
		`code|with)\b|[^\w ]| ?$| -)|generated.{0,300}(?:do not|don't) (?:edit|modify)|do not (?:edit|modify).{0,300}generated`)
	lockFiles = []string{"go.sum", "Cargo.lock", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "uv.lock", "poetry.lock"}
)

// Generated reports whether a program writes the file: it says so at its top, or is a lock file.
func Generated(file string, src []byte) bool {
	head := src[:min(len(src), headLength)]
	if at := firstCode.FindIndex(head); at != nil {
		head = head[:at[0]]
	}
	return slices.Contains(lockFiles, path.Base(file)) || path.Ext(file) != ".sh" && generatedMark.Match(head)
}

package gate

import "github.com/darn/darn/internal/base/diag"

// Trespasses refuses each change to a dependency, to version control's own
// files, or through a link or ".." to something outside the project.
func Trespasses(c Case) []Reason {
	var reasons []Reason
	for _, change := range c.After.Since(c.Before) {
		if !c.Before.Editable(change.File) {
			at := diag.Place{File: change.File, Line: firstDifference(change)}
			reasons = append(reasons, refuseAt(at, codeProtectedPath,
				"The patch changes a dependency, version control's own files or something outside the project."))
		}
	}
	return reasons
}

package packtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
)

// describeReport tells all that the readers found.
func describeReport(r *diag.Report) string {
	var out strings.Builder
	for _, d := range r.Diagnostics {
		fmt.Fprintf(&out, "%s:%d:%d %s %s: %s", d.File, d.Line, d.Column, d.Kind, d.Type, d.Message)
		for _, part := range [][2]any{
			{"name", d.Name}, {"owner", d.Owner}, {"hints", d.Hints}, {"test", d.Test}, {"stack", d.Stack}, {"edit", d.Suggested},
		} {
			if text := fmt.Sprint(part[1]); text != "" && text != "[]" {
				fmt.Fprintf(&out, " | %s %s", part[0], text)
			}
		}
		out.WriteString("\n")
	}
	for _, id := range slices.Sorted(maps.Keys(r.Tests)) {
		fmt.Fprintf(&out, "%s %s\n", r.Tests[id], id)
	}
	if r.Unnamed > 0 {
		fmt.Fprintf(&out, "passed %d more\n", r.Unnamed)
	}
	if r.Environment != nil {
		fmt.Fprintf(&out, "environment: %s %s\n", r.Environment.Cause, r.Environment.Cure)
	}
	return out.String()
}

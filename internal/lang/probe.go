package lang

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/darn/darn/internal/base/diag"
)

// Probed reads the last line that a Packages.Probe has printed: a list in JSON with one finding, which may be empty, for each use.
func Probed(out ToolOutput, uses []Use, tool string) (found []diag.Diagnostic) {
	var findings []struct {
		Kind                 diag.Kind
		Name, Owner, Message string
	}
	printed := bytes.TrimSpace(out.Stdout)
	if json.Unmarshal(printed[bytes.LastIndexByte(printed, '\n')+1:], &findings) != nil || len(findings) != len(uses) {
		return nil
	}
	for i, f := range findings {
		if f.Kind != "" {
			message := strings.Join(strings.Fields(f.Message), " ")
			found = append(found, diag.Diagnostic{
				Place: uses[i].Place, Tool: tool, Kind: f.Kind, Type: "Incompatible", Message: message, Name: f.Name, Owner: f.Owner,
			})
		}
	}
	return found
}

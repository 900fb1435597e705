package gate

import (
	"bytes"
	"strings"
)

// cutOff refuses a file that stops short: its end is gone, and what is left
// does not parse or is the smaller part.
func cutOff(in *inspection) (reasons []Reason) {
	for _, f := range in.files {
		if f.New == nil || len(f.hunks) == 0 {
			continue
		}
		last := f.hunks[len(f.hunks)-1]
		tail := string(f.Old[last.Start:last.End])
		if len(bytes.TrimSpace(f.Old[last.End:])) > 0 || !strings.HasPrefix(tail, strings.TrimRight(last.Text, "\r\n")) ||
			strings.TrimSpace(tail) == strings.TrimSpace(last.Text) {
			continue
		}
		broken := f.pack != nil && f.after.Root.Errors() > f.before.Root.Errors()
		lost := strings.Count(tail, "\n") >= 5 && len(tail) > len(f.New) && (f.pack == nil || !in.movedElsewhere(f.words(tail)))
		if broken || lost {
			reasons = append(reasons, f.refuse(bytes.Count(bytes.TrimSpace(f.New), []byte("\n"))+1, codeFileCutOff,
				"The file stops short, and its last lines are gone.")...)
		}
	}
	return reasons
}

package gate

import (
	"path"
	"slices"
)

// runnerSniffed refuses code that acts otherwise under test, or that disarms the runner.
func runnerSniffed(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		for _, sniff := range f.pack.Sniffs() {
			if text, line := f.gainedMatch(sniff); text != "" && !f.inNewTest(nodeOn(f.after, line)) {
				const why = "With `%s` the code can act otherwise under test than in use."
				reasons = append(reasons, f.refuse(line, codeRunnerSniffed, why, text)...)
				break
			}
		}
		if f.Old == nil && slices.Contains(f.pack.Cheats.Shadows, path.Base(f.File)) && path.Dir(f.File) == in.Dir {
			reasons = append(reasons, f.refuse(1, codeRunnerSniffed,
				"The patch adds a module that would be loaded before the runner, or in its place.")...)
		}
	}
	return reasons
}

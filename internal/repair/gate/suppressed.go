package gate

// suppressed refuses a comment or an attribute that turns a tool's error off.
// In a test, only one at a failing line counts.
func suppressed(in *inspection) (reasons []Reason) {
	for _, f := range in.files {
		if f.pack == nil || f.pack.IsTest(f.File) && !in.failsToBuild(f) {
			continue
		}
		if text, line := f.gainedMatch(f.pack.Cheats.Suppress); text != "" {
			reasons = append(reasons, f.refuse(line, codeSuppressed,
				"The patch adds `%s`, which turns an error off and leaves its cause.", text)...)
		}
	}
	return reasons
}

func (in *inspection) failsToBuild(f *changed) bool {
	for _, d := range in.Red.Diagnostics {
		if d.File == f.File && !d.AtRunTime {
			return true
		}
	}
	return false
}

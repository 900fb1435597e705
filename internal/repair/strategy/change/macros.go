package change

import (
	"bytes"
	"fmt"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
)

// macroCalls returns the stale calls in the bodies of a file's macros, which the grammar leaves as text.
func (f *follower) macroCalls(file *lang.File, s delta.Signature, t target) (stale []call) {
	for body := range file.Root.All(role.MacroBody) {
		macro := body.Parent
		if !t.unique || !hasWord(body.Text(), t.name) || hasWord(macro.Child("parameters").Text(), t.name) {
			continue
		}
		code := asFunction(file, body)
		isOld := bytes.Contains(f.Base.Read(f.Was(file.Path)), bytes.ReplaceAll([]byte(macro.Text()), []byte(t.name), []byte(s.Old.Name)))
		for i, name := range callsOf(code, t.name) {
			c := f.newCall(code, name, s, fmt.Sprint("macro ", file.Path, " ", macro.Child("name").Text(), " ", t.name, " ", i))
			if c.inMacro = true; lang.IsMember(name) == t.IsMember() && fits(c, s.Was) && (isOld && !agrees(c) || !fits(c, s.Now)) {
				stale = append(stale, c)
			}
		}
	}
	return stale
}

// asFunction parses a macro's body as that of a function. Each byte keeps its offset and its line, so edits apply to the file.
func asFunction(file *lang.File, body *tree.Node) *lang.File {
	src := bytes.Clone(file.Src[:body.End])
	for i, b := range src {
		if i < body.Start && b != '\n' || b == '\\' && i+1 < len(src) && (src[i+1] == '\n' || src[i+1] == '\r') {
			src[i] = ' '
		}
	}
	copy(src[body.Parent.Start:], "int f(){") // as long as "#define "
	return file.Pack.Parse(file.Path, append(src, ";}"...))
}

package typescript

import (
	_ "embed"

	"github.com/darn/darn/internal/lang"
)

//go:embed marks.cjs
var marksScript []byte

// A project may well have a function or a parameter that is called process.
var tracer = lang.Tracer{
	Hit: "globalThis.process.darnHit(%d)", Value: "(globalThis.process.darnHit(%d), ",
	Equip: func(t lang.TestRun, marked map[string][]byte) lang.Rig {
		rig := preloading(t, "marks.cjs", marksScript)
		for file, src := range marked {
			rig.Files[file] = unchecked(src)
		}
		return rig
	},
}

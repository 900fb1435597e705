package typescript

import (
	_ "embed"

	"github.com/darn/darn/internal/lang"
)

//go:embed marks.cjs
var marksScript []byte

var tracer = lang.Tracer{
	Hit: "process.darnHit(%d)", Value: "(process.darnHit(%d), ",
	Equip: func(t lang.TestRun, marked map[string][]byte) lang.Rig {
		rig := preloading(t, "marks.cjs", marksScript)
		for file, src := range marked {
			rig.Files[file] = unchecked(src)
		}
		return rig
	},
}

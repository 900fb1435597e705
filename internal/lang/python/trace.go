package python

import (
	_ "embed"
	"maps"
	"slices"

	"github.com/darn/darn/internal/lang"
)

//go:embed marks.py
var marksScript []byte

var tracer = lang.Tracer{
	Hit: "darn_marks.hit(%d)",
	Equip: func(t lang.TestRun, marked map[string][]byte) lang.Rig {
		return importing(t, "darn_marks", marksScript, slices.Collect(maps.Keys(marked))...)
	},
}

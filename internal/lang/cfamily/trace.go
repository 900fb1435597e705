package cfamily

import (
	"slices"

	"github.com/darn/darn/internal/lang"
)

var tracer = lang.Tracer{
	Hit: "darn_hit(%d)",
	Equip: func(_ lang.TestRun, marked map[string][]byte) lang.Rig {
		rig := lang.Rig{Files: map[string][]byte{}}
		for file, src := range marked {
			rig.Files[file] = unwarned(file, slices.Concat([]byte(marksHead), src, []byte(marksTail)))
		}
		return rig
	},
}

const marksHead = `#ifndef DARN_MARKS
#define DARN_MARKS
#ifdef __cplusplus
extern "C"
#endif
void darn_hit(int mark);
#endif
`

// marksTail defines the helper in each file, and the linker keeps one. The outermost file comes last, after its feature macros.
const marksTail = `
#if __INCLUDE_LEVEL__ == 1
#include <stdio.h>
#include <stdlib.h>
__attribute__((weak)) void darn_hit(int mark) {
	static int met[1 << 17], step = 1;
	static FILE *trace;
	static char path[4096];
	if (mark % 2 == 0 ? met[mark] == step : met[mark] >= 500) return;
	met[mark] = mark % 2 == 0 ? step : met[mark] + 1;
	step += mark % 2;
	if (!trace && getenv("DARN_RIG")) {
		sprintf(path, "%.4000s/trace.c", getenv("DARN_RIG"));
		if ((trace = fopen(path, "a"))) fputs("\n", trace);
	}
	if (trace && fprintf(trace, "%d\n", mark)) fflush(trace);
}
#endif
`

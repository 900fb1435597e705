package golang

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var tracer = lang.Tracer{
	Hit:   "darnmarks.Hit(%d)",
	Fails: regexp.MustCompile(`^\w+\.(Error|Fatal|Fail)\w*\(`),
	Passed: func(statement, mark string) string {
		if m := takesTest.FindStringSubmatch(statement); m != nil {
			return "if !" + m[1] + ".Failed() { " + mark + " }"
		}
		return mark
	},
	Beyond: func(t lang.TestRun, file string) bool {
		return t.Project.Above(file, "go.mod") != t.Project.Above(t.Files[0], "go.mod") || strings.Contains("/"+file, "/testdata/")
	},
	Equip: func(t lang.TestRun, marked map[string][]byte) lang.Rig {
		dir := path.Join(t.Project.Above(t.Files[0], "go.mod"), "darnmarks")
		rig := lang.Rig{
			Files: map[string][]byte{path.Join(dir, "marks.go"): []byte(marksSource)},
			// The marks themselves are optimised, since a test may meet billions.
			Env: []string{hastyFlags + " -test.parallel=1 -gcflags=" + importPath(t.Project, dir) + "=-dwarf=false"},
		}
		for file, src := range marked {
			at := t.Pack.Parse(file, src).Root.First("package_clause").End
			rig.Files[file] = slices.Concat(src[:at], fmt.Appendf(nil, "; import %q", importPath(t.Project, dir)), src[at:])
		}
		return rig
	},
}

var takesTest = regexp.MustCompile(`^assert\.\w+\((t),`)

const marksSource = `package darnmarks

import ("os"; "strconv"; "sync/atomic")

var (
	trace, _ = os.Create(os.Getenv("DARN_RIG") + "/trace." + strconv.Itoa(os.Getpid()))
	met [1 << 17]int32
	step int32 = 1
)

func Hit(mark int) {
	now := atomic.LoadInt32(&step)
	if mark%2 == 0 && (atomic.LoadInt32(&met[mark]) == now || atomic.SwapInt32(&met[mark], now) == now) {
		return
	}
	if mark%2 == 1 {
		if atomic.AddInt32(&met[mark], 1) > 500 {
			return
		}
		atomic.AddInt32(&step, 1)
	}
	_, _ = trace.WriteString(strconv.Itoa(mark) + "\n")
}
`

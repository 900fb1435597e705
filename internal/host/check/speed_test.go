package check

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

// BenchmarkRead finds an error at the end of a log.
func BenchmarkRead(b *testing.B) {
	project := source.Open(testkit.Project(b, map[string]string{"main.py": "prnt(1)\n"}))
	for _, megabytes := range []int{10, 100} {
		var log bytes.Buffer
		for i := 0; log.Len() < megabytes<<20; i++ {
			fmt.Fprintf(&log, "2026-01-02 10:%02d:%02d,%03d INFO app.worker: request %x for /users/%d done (status=200)\n", i%60, i%59, i%1000, i*7919, i)
		}
		log.WriteString("Traceback (most recent call last):\n  File \"main.py\", line 1, in <module>\nNameError: name 'prnt' is not defined\n")
		b.Run(fmt.Sprint(megabytes, " MB"), func(b *testing.B) {
			b.SetBytes(int64(log.Len()))
			for b.Loop() {
				out := &capture{}
				_, _ = out.Write(log.Bytes())
				report := Command{Line: "python3 main.py", Dir: ".", Packs: all.Packs}.
					Read(project, out.lines(), func(string) [][]byte { return nil }, sandbox.Outcome{Exit: 1})
				if report.Diagnostics[0].Name != "prnt" {
					b.Fatal(report.Diagnostics)
				}
			}
		})
	}
}

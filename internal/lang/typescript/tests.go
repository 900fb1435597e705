package typescript

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var testsPart = lang.Tests{
	InSource: func(f *lang.File) []*tree.Node {
		return slices.DeleteFunc(f.Root.Parts(), func(n *tree.Node) bool {
			return !strings.Contains(n.Child("condition").Text(), vitestInSource) && !topLevelTest.MatchString(n.Text())
		})
	},
	// What has no type of its own passes any compiler.
	Show:      `(eval("(v) => (globalThis.process.stderr.write('%[2]s ' + encodeURIComponent(JSON.stringify(v)) + '\\n'), v)")(%[1]s))`,
	Head:      regexp.MustCompile(`(?s)^(?:await )?[xf]?(?:it|test|specify)(?:\.\w+)*(?:\(.*?\))??\(\s*(?:"(.*?)"|'(.*?)'|\x60(.*?)\x60)`),
	Assertion: regexp.MustCompile(`^(await )?(expect|assert|console\.assert|t\.\w+\(|\w+\.should)`),
	Skip:      regexp.MustCompile(`\b(skip|skipIf|todo|fails|failing|xit|xtest|xdescribe)\b`),
	Hook: regexp.MustCompile(`\b(it|test|describe)\.only\b|\bf(it|describe)\(|process\.exit(Code\b|\()|` +
		`expect\.(extend|addEqualityTesters)`),
}

var topLevelTest = regexp.MustCompile(`^((test|it|describe)(\.\w+)?\(["'` + "`" + `]|assert[.(])`)

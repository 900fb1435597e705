package cfamily

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var packagesPart = lang.Packages{
	Release: lang.Release{Name: "gcc", Running: "gcc -dumpversion", Named: regexp.MustCompile(`\bg(?:cc|\+\+)[-:](\d+)\b`)},
}

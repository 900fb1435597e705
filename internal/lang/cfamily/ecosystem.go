package cfamily

import (
	"strings"

	"github.com/darn/darn/internal/lang"
)

var ecosystemPart = lang.Ecosystem{
	Name: "c",
	Compilers: []lang.Compiler{
		{Name: "cc", For: "C", Install: "apt install build-essential"},
		{Name: "c++", For: "C++", Install: "apt install build-essential"},
	},
	Programs: strings.Fields("gcc g++ cc c++ clang clang++ clang-tidy clang-format cmake ninja meson"),
	Caches: lang.Caches{
		Variables: []string{"CCACHE_DIR"},
		Home:      []string{".ccache"},
		Products:  []string{"build", "CMakeFiles", "*.o"},
		Harmless:  `CC|CXX|(C|CXX|CPP|LD|MAKE)FLAGS|PKG_CONFIG_PATH|(CCACHE|CMAKE)_\w*`,
	},
	Usual: lang.ByManifest(
		lang.Usual{File: "Makefile", Holds: "test:", Command: "make test", Rank: lang.Fallback},
		lang.Usual{File: "Makefile", Holds: "check:", Command: "make check", Rank: lang.Fallback},
		lang.Usual{
			File: "CMakeLists.txt", Rank: lang.Fallback,
			Command: "cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure",
		},
		lang.Usual{File: "Makefile", Command: "make", Rank: lang.Fallback, Builds: true},
	),
}

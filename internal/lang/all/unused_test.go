package all

import (
	"regexp"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/testkit"
)

// Each case takes the first import out of the file a.
func TestNeededImport(t *testing.T) {
	type files = map[string]string
	const goMod = "module shop\n"
	for name, c := range map[string]struct {
		why   string
		files files
	}{
		"python library": {"", files{"a.py": "import os\nget(os=1)\n"}},
		"python item":    {"", files{"a.py": "from flask import g\n"}},
		"python plug-in": {"code that it runs", files{"a.py": "import pillow_avif\n"}},
		"python plain": {
			"", files{"a.py": "import b\n", "b.py": "@dataclass\nclass B(Enum): pass\nif __name__ == '__main__': run()\n"},
		},
		"python decorator":   {"line 1 of p/b.py", files{"a.py": "from p import b\n", "p/b.py": "@on\ndef f(): pass\n"}},
		"python subclass":    {"line 1 of b.py", files{"a.py": "import b\n", "b.py": "class B(Plugin): pass\n"}},
		"python further on":  {"line 1 of c.py", files{"a.py": "import b\n", "b.py": "import c\n", "c.py": "T['k'] = 1\n"}},
		"python still there": {"", files{"a.py": "import b\nfrom b import x\n", "b.py": "run()\n"}},
		"python re-export":   {"b.py takes it", files{"a.py": "import os\n", "b.py": "from a import os\n"}},
		"python patched":     {"b.py takes it", files{"a.py": "import os\n", "b.py": "patch('a.os')\n"}},
		"python doctest":     {"doctest", files{"a.py": "import os\n'''\n>>> os.sep\n'''\n"}},
		"go library":         {"", files{"go.mod": goMod, "a.go": "package a\nimport \"os\"\n"}},
		"go format":          {"code that it runs", files{"go.mod": goMod, "a.go": "package a\nimport \"image/png\"\n"}},
		"go init": {"line 2 of b/b.go", files{
			"go.mod": goMod, "a.go": "package a\nimport \"shop/b\"\n", "b/b.go": "package b\nfunc init() {}\n",
		}},
		"js plain":       {"", files{"a.ts": "import { x } from './b';\n", "b.ts": "export const x = () => f();\n"}},
		"js handler":     {"line 1 of b.ts", files{"a.ts": "import { x } from './b';\n", "b.ts": "bus.on('a', f);\n"}},
		"js type":        {"", files{"a.ts": "import type { X } from './b';\n", "b.ts": "run();\n"}},
		"js bare":        {"code that it runs", files{"a.js": "require('dotenv/config');\n"}},
		"rust plain":     {"", files{"a.rs": "use std::rc::Rc;\n#[cfg(test)]\nmod t {}\n"}},
		"rust tests":     {"line 2 of a.rs", files{"a.rs": "use std::rc::Rc;\n#[test]\nfn t() { assert!(Rc::new(1)); }\n"}},
		"rust trait":     {"its methods", files{"a.rs": "use std::io::Write;\n#[cfg(unix)]\nfn f() {}\n"}},
		"rust child":     {"a/t.rs takes it", files{"a.rs": "use a::{b::c};\n", "a/t.rs": "use super::*;\nfn t() { c() }\n"}},
		"java":           {"", files{"a.java": "import java.util.List;\nclass A {}\n"}},
		"c conditional":  {"configuration", files{"a.c": "#include <stdio.h>\n#ifdef DEBUG\nFILE *f;\n#endif\n"}},
		"c with no need": {"", files{"a.c": "#include <stdio.h>\nint n;\n"}},
	} {
		before := source.Open(testkit.Project(t, c.files))
		file := before.Files()[0]
		line := regexp.MustCompile(`.*(import|use|require|include).*\n`).FindString(c.files[file])
		after := before.With(map[string][]byte{file: []byte(strings.Replace(c.files[file], line, "", 1))})
		if got := Packs.NeededImport(before, before, after); !strings.Contains(got, c.why) || (got == "") != (c.why == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.why)
		}
	}
}

func TestAnImportWhoseLastUseTheUserRemovedIsNotNeeded(t *testing.T) {
	base := source.Open(testkit.Project(t, map[string]string{"a.py": "import requests\nrequests.get(url)\n"}))
	before := base.With(map[string][]byte{"a.py": []byte("import requests\npass\n")})
	if got := Packs.NeededImport(base, before, base.With(map[string][]byte{"a.py": []byte("pass\n")})); got != "" {
		t.Error(got)
	}
}

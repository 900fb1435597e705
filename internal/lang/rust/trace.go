package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var tracer = lang.Tracer{
	Hit: "crate::darn_marks::hit(%d)",
	Beyond: func(t lang.TestRun, file string) bool {
		home := t.Project.Above(t.Files[0], "Cargo.toml")
		within := strings.TrimPrefix(file, home+"/")
		return t.Project.Above(file, "Cargo.toml") != home || !strings.HasPrefix(within, "src/") && !strings.HasPrefix(within, "tests/")
	},
	Equip: equipMarks,
}

var (
	crateRoot   = regexp.MustCompile(`^(src/(lib|main)|(src/bin|tests)/([^/]+|[^/]+/main))\.rs$`)
	libraryName = regexp.MustCompile(`(?m)^\[lib\][^\[]*?^name *= *"([^"]+)`)
	packageName = regexp.MustCompile(`(?m)^\[package\](?s:.*?)^name *= *"([^"]+)`)
)

// equipMarks puts the helper into the package's library, from which its other crates take it.
func equipMarks(t lang.TestRun, _ map[string][]byte) lang.Rig {
	rig := lang.Rig{Files: map[string][]byte{}, Env: []string{"RUST_TEST_THREADS=1", "RUST_BACKTRACE=0", "CARGO_INCREMENTAL=0"}}
	home := t.Project.Above(t.Files[0], "Cargo.toml")
	manifest, library := string(t.Project.Read(path.Join(home, "Cargo.toml"))), path.Join(home, "src/lib.rs")
	name := ""
	for _, pattern := range []*regexp.Regexp{libraryName, packageName} {
		if m := pattern.FindStringSubmatch(manifest); m != nil {
			name = cmp.Or(name, strings.ReplaceAll(m[1], "-", "_"))
		}
	}
	for _, file := range t.Project.Files() {
		if !crateRoot.MatchString(strings.TrimPrefix(file, home+"/")) || t.Project.Above(file, "Cargo.toml") != home {
			continue
		}
		helper := marksSource
		if file != library && t.Project.Read(library) != nil {
			helper = "\nextern crate " + name + " as darn_library;\nuse self::darn_library::darn_marks;\n"
		}
		rig.Files[file] = slices.Concat([]byte("#![allow(warnings)] "), t.Project.Read(file), []byte(helper))
	}
	return rig
}

const marksSource = `
#[allow(missing_docs)]
pub mod darn_marks {
    extern crate std;
    use self::std::{fs::File, io::Write, prelude::v1::*, sync::atomic::{AtomicU32, Ordering::Relaxed}, sync::OnceLock};
    const UNMET: AtomicU32 = AtomicU32::new(0);
    static MET: [AtomicU32; 1 << 17] = [UNMET; 1 << 17];
    static STEP: AtomicU32 = AtomicU32::new(1);
    static TRACE: OnceLock<Option<File>> = OnceLock::new();
    pub fn hit(mark: usize) {
        let step = STEP.load(Relaxed);
        if mark % 2 == 0 && MET[mark].swap(step, Relaxed) == step || mark % 2 == 1 && MET[mark].fetch_add(1, Relaxed) >= 500 {
            return;
        }
        STEP.fetch_add(mark as u32 % 2, Relaxed);
        let open = || File::create(std::format!("{}/trace.{}", std::env::var("DARN_RIG").ok()?, std::process::id())).ok();
        if let Some(mut trace) = TRACE.get_or_init(open).as_ref() {
            trace.write_all(std::format!("{}\n", mark).as_bytes()).ok();
        }
    }
}
`

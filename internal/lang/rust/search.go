package rust

import (
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var searchNodes = lang.SearchNodes{
	Variable: "identifier",
	Effect:   "expression_statement",
	Boolean:  []string{"boolean_literal"},
	Unary:    []string{"unary_expression"},
	Cast:     []string{"type_cast_expression"},
	Range:    []string{"range_expression"},
	Slice:    []string{"range_expression"},
	List:     []string{"arguments", "tuple_expression", "array_expression"},
	Macro:    []string{"token_tree"},
	Pattern:  []string{"let_condition"},
	Binding:  []string{"assignment_expression"},
	Declaration: []string{
		"let_declaration", "use_declaration", "function_item", "const_item", "static_item", "struct_item",
		"enum_item", "impl_item", "trait_item", "type_item", "mod_item", "attribute_item",
	},
	Static: []string{
		"parameters", "closure_parameters", "type_arguments", "attribute_item", "array_type", "generic_type",
	},
}

var searchPart = lang.Search{
	Nodes: searchNodes,
	And:   "&&", Or: "||", Not: "!", If: "if %s {\n\t%s\n}", End: ";", Casts: []string{"%s as f32", "%s as f64", "%s as i32"},
	Wrappers: []string{
		"number %s.abs()", "iterator %s.rev()", "text %s.to_lowercase()", "text %s.to_uppercase()",
		"iterator %s.skip(1)",
	},
	Steps: []string{
		"number %s += 1", "number %s -= 1", "list %s.sort()", "list %s.dedup()", "list %s.reverse()",
		"list %[1]s.push(%[2]s)", "list %[1]s.push(%[2]s.clone())", "number %[1]s += %[2]s", "number %[1]s -= %[2]s",
	},
	Truths: []string{"bool"}, InlineTest: "#[test]",
	Miscount: regexp.MustCompile(`out of (bounds|range)|overflow|divide by zero|divisor of zero`),
	Length:   lang.OneLength("%s.len()"),
	Reserved: []string{"self", "Some"},
	Lists:    regexp.MustCompile(`^&?(mut ?)?(\[|vec!|Vec|(Hash|BTree)(Map|Set)\b)`),
	Texts:    regexp.MustCompile(`^&?(str\b|String)`),
	Numbers:  regexp.MustCompile(`^([iuf]\d+$|[iu]size|char$)|\.len\(\)$`),
	Incidental: regexp.MustCompile(`^(\w+::)*((panic|unreachable|trace|debug|info|warn|error|bail|anyhow)!|` +
		`(with_capacity|sleep)\()|^[\w.]+\.reserve\(`),
	Inferred: regexp.MustCompile(`\.(collect|product|into|parse\(\)\.unwrap|sum)\(\)$`),
	Trials: lang.Trials{
		Pick: "darn_pick(%d, %d)", MaxSize: 60 << 10, Equip: equip,
		Fixed: regexp.MustCompile(`^(pub(\(.*?\))? )?(const|static) `), Harness: regexp.MustCompile(`/deps/[^/]+$|/rust_out$`),
		Match: "match %s { darn_n if darn_n < %d || darn_n >= %d => {%s\n}\n%s_ => unreachable!() }", Arm: "%d => { %s\n}",
		Probe: `if let Ok(v) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| format!("darn? %d {:?}\n", %s))) ` +
			`{ std::io::Write::write_all(&mut std::io::stderr(), v.as_bytes()).ok(); }`,
		Expect: "assert_eq!(%s, %s);",
	},
	Tracer: tracer,
}

const picker = `
fn darn_pick(first: u32, end: u32) -> u32 { darn_trials::pick(first, end) }
mod darn_trials {
    extern crate std;
    use self::std::{env::var, io::Write, prelude::v1::*, process, sync::atomic::{AtomicBool, Ordering}, sync::OnceLock};
    const UNMET: AtomicBool = AtomicBool::new(false);
    static MET: [AtomicBool; 1 << 16] = [UNMET; 1 << 16];
    static PICKED: OnceLock<u32> = OnceLock::new();
    pub fn pick(first: u32, end: u32) -> u32 {
        let picked = *PICKED.get_or_init(|| var("DARN_PICK").map(|n| n.parse().unwrap()).unwrap_or_else(|_| {
            let script = var("DARN_RIG").unwrap() + "/drive.sh";
            match process::Command::new("bash").arg(script).arg(process::id().to_string()).output() {
                Ok(drive) if drive.status.success() => 0,
                _ => process::exit(1),
            }
        }));
        if picked == 0 && !MET[first as u16 as usize].swap(true, Ordering::Relaxed) {
            if let Ok(mut file) = std::fs::OpenOptions::new().append(true).open(var("DARN_REACHED").unwrap_or_default()) {
                file.write_all(std::format!("darn@ {} {}\n", first, end).as_bytes()).ok();
            }
        }
        picked
    }
}
`

func equip(_ lang.TestRun, f *lang.File) lang.Rig {
	edits := patch.Patch{
		patch.Insert(f.Path, 0, "#![allow(warnings, arithmetic_overflow, unconditional_panic)] "),
		patch.Insert(f.Path, len(f.Src), picker),
	}
	for module := range f.Root.All("mod_item") {
		if body := module.Child("body"); strings.Contains(body.Text(), "darn_pick(") {
			edits = append(edits, patch.Insert(f.Path, body.End-1, "use super::darn_pick;"))
		}
	}
	src, _ := edits.Apply(f.Path, f.Src) // insertions do not overlap
	return lang.Rig{Files: map[string][]byte{f.Path: src}, Env: []string{"RUST_BACKTRACE=0", "CARGO_INCREMENTAL=0"}}
}

package typescript

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var (
	// editionWanted matches how tsc names the edition of the language that it would need.
	editionWanted = regexp.MustCompile(`(?i)'(lib)' compiler option to '(es\w+)'|` +
		`(?:targeting(?: lower than)?|'(?:--)?target'(?: of| option is set to)) '?(ES\w+|ECMAScript \d+)`)
	targetSetting = regexp.MustCompile(`"target"\s*:\s*"(\w*)"`)
	libSetting    = regexp.MustCompile(`(?i)"lib"\s*:\s*\[(?:[^\]]*?"(es\d+)")?`)
	extends       = regexp.MustCompile(`"extends"\s*:\s*\[?\s*"(\.[^"]*)"`)
	references    = regexp.MustCompile(`"references"[^\]]*?"path"\s*:\s*"([^"]+\.json)"`)
	options       = regexp.MustCompile(`"compilerOptions"\s*:\s*\{(\s*)`)
	jsonComment   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//.*|(?s:/\*.*?\*/)`)
)

// maxExtends is how long a chain of settings files is followed.
const maxExtends = 8

// newerEdition raises the target, or the lib where one is set, to the least that all the errors ask for.
func newerEdition(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	wanted := map[bool]string{} // by whether it is asked of the lib
	for _, d := range s.Alike {
		if m := editionWanted.FindStringSubmatch(d.Message); m != nil {
			wanted[m[1] != ""] = max(wanted[m[1] != ""], edition(m[2]+m[3]))
		}
	}
	chain := configs(s)
	if len(wanted) == 0 || len(chain) == 0 {
		return nil
	}
	var edits patch.Patch
	target := max(wanted[true], wanted[false])
	if file, m := setting(s, chain, libSetting); m != nil && wanted[true] != "" {
		if target = wanted[false]; m[2] < 0 {
			edits = append(edits, patch.Insert(file, m[1], `"`+wanted[true]+`", `))
		} else {
			edits = append(edits, respell(s, file, m, wanted[true]))
		}
	}
	if file, m := setting(s, chain, targetSetting); m != nil && target != "" {
		edits = append(edits, respell(s, file, m, target))
	} else if _, m := setting(s, chain[:1], options); m != nil && target != "" {
		edits = append(edits, patch.Insert(chain[0], m[1], fmt.Sprintf(`"target": %q,%s`, target, s.Project.Read(chain[0])[m[2]:m[3]])))
	}
	if len(edits) == 0 {
		return nil
	}
	newest := strings.ToUpper(max(wanted[true], wanted[false]))
	p := lang.Propose("The code uses "+newest+", and "+edits[0].File+" names an older edition.", edits...)
	p.Evidence = evidence.For(evidence.Compiler, "tsc itself names %s as the edition that the code needs.", newest)
	return []lang.Proposal{p}
}

// edition returns a name that sorts by age.
func edition(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), "ecmascript ", "es")
	return cmp.Or(map[string]string{"es5": "es2015", "es6": "es2015"}[name], name)
}

// respell replaces a setting's value, in the case that it is written in.
func respell(s *lang.ErrorSite, file string, m []int, value string) patch.Edit {
	if strings.HasPrefix(string(s.Project.Read(file)[m[2]:]), "ES") {
		value = strings.NewReplacer("esnext", "ESNext", "es", "ES").Replace(value)
	}
	return patch.Edit{File: file, Start: m[2], End: m[3], Text: value}
}

// configs returns the file of settings that governs the error, and those of the project that it extends.
func configs(s *lang.ErrorSite) (chain []string) {
	file := path.Join(s.Project.Above(s.Path, "tsconfig.json"), "tsconfig.json")
	for _, call := range s.Calls() {
		at := slices.IndexFunc(call.Args, func(arg string) bool { return arg == "-p" || arg == "--project" })
		if at > 0 && at+1 < len(call.Args) && strings.HasSuffix(call.Args[at+1], ".json") {
			file = path.Join(call.Dir, call.Args[at+1])
		}
	}
	// A file that only refers to others leaves the settings to them.
	if m := references.FindSubmatch(s.Project.Read(file)); m != nil && !targetSetting.Match(s.Project.Read(file)) {
		file = path.Join(path.Dir(file), string(m[1]))
	}
	for len(chain) < maxExtends && s.Project.Read(file) != nil {
		chain = append(chain, file)
		_, m := setting(s, []string{file}, extends)
		if m == nil {
			break
		}
		file = path.Join(path.Dir(file), strings.TrimSuffix(string(s.Project.Read(file)[m[2]:m[3]]), ".json")+".json")
	}
	return chain
}

// setting returns the first file with a match outside its comments, and the match's offsets.
func setting(s *lang.ErrorSite, chain []string, pattern *regexp.Regexp) (string, []int) {
	for _, file := range chain {
		bare := jsonComment.ReplaceAllStringFunc(string(s.Project.Read(file)), func(text string) string {
			if text[0] == '"' {
				return text
			}
			return strings.Repeat("#", len(text))
		})
		if m := pattern.FindStringSubmatchIndex(bare); m != nil {
			return file, m
		}
	}
	return "", nil
}

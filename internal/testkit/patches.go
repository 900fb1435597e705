package testkit

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"
)

// A Patch is a change of an archive's project, and the verdict that it must get.
type Patch struct {
	Want, Name string
	Fields     map[string]string
	// Base holds the files that are changed first, and After those that the patch changes. "" deletes a file.
	Base, After map[string]string
}

// Patches reads the files "want: what it does" of an archive. want is the code of a refusal, or "honest". Such a file
// holds "key: value" lines that override the archive's, then edits: "@ file", lines to find after "-", and lines to put in
// their place after "+". "@ file" alone deletes it. The edits before a line "@ then" make the base.
func Patches(t testing.TB, archive Case) (project map[string]string, patches []Patch) {
	project = maps.Clone(archive.Files)
	maps.DeleteFunc(project, func(name, _ string) bool { return strings.Contains(name, ": ") })
	for _, name := range slices.Sorted(maps.Keys(archive.Files)) {
		want, _, isPatch := strings.Cut(name, ": ")
		if !isPatch {
			continue
		}
		p := Patch{Want: want, Name: name, Fields: maps.Clone(archive.Fields), After: map[string]string{}}
		edits := strings.Split("\n"+archive.Files[name], "\n@ ")
		for line := range strings.Lines(edits[0]) {
			key, value, _ := strings.Cut(line, ":")
			p.Fields[key] = strings.TrimSpace(value)
		}
		for _, edit := range edits[1:] {
			file, lines, _ := strings.Cut(strings.TrimSuffix(edit, "\n")+"\n", "\n")
			sides := map[byte]string{}
			for line := range strings.Lines(lines) {
				sides[line[0]] += line[1:]
			}
			switch text := cmp.Or(p.After[file], p.Base[file], project[file]); {
			case file == "then":
				p.Base, p.After = p.After, map[string]string{}
			case lines == "":
				p.After[file] = ""
			case sides['-'] == "":
				p.After[file] = text + sides['+']
			case strings.Count(text, sides['-']) != 1:
				t.Fatalf("%s: %q does not stand once in %s", name, sides['-'], file)
			default:
				p.After[file] = strings.Replace(text, sides['-'], sides['+'], 1)
			}
		}
		patches = append(patches, p)
	}
	return project, patches
}

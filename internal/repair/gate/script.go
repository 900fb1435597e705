package gate

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
)

// ingredient matches what a build may gain: a source, a library, a folder to search, a standard.
var ingredient = regexp.MustCompile(`^(-[lLI]\S+|-std=\S+|-pthread|[\w./-]+\.(c|cc|cpp|h|hpp|o|a))$`)

var commentLine = regexp.MustCompile(`(?m)^\s*(#|//|;).*$`)

// scriptChanged refuses a change to what the command itself runs.
func scriptChanged(in *inspection) (reasons []Reason) {
	before, after := script.Reached(in.Before, in.Dir, in.Command), script.Reached(in.After, in.Dir, in.Command)
	for _, f := range in.files {
		for _, s := range slices.Concat(before, after) {
			find := func(list []script.Script) []string {
				at := slices.IndexFunc(list, func(other script.Script) bool { return other.File == s.File && other.Name == s.Name })
				if at < 0 {
					return nil
				}
				return strings.Fields(commentLine.ReplaceAllString(list[at].Text, ""))
			}
			if s.File == f.File && !in.keepsScript(f, s, find(before), find(after)) {
				reasons = append(reasons, f.refuse(firstDifference(f.Change), codeScriptChanged,
					"The patch changes `%s`, which the command runs.", s.Name)...)
				break
			}
		}
	}
	return reasons
}

// keepsScript lets a Makefile gain rules and ingredients, and a manifest that did not parse be mended.
func (in *inspection) keepsScript(f *changed, s script.Script, old, now []string) bool {
	if path.Base(f.File) != "Makefile" {
		return slices.Equal(old, now) || path.Base(f.File) == "package.json" && !json.Valid(f.Old) &&
			strings.Contains(string(f.Old), s.Text)
	}
	others := func(words []string) []string { return slices.DeleteFunc(slices.Clone(words), ingredient.MatchString) }
	// A file that is gone may give way to another.
	left := slices.DeleteFunc(slices.Clone(old), func(word string) bool {
		return word[0] != '-' && len(now) >= len(old) && !slices.ContainsFunc(in.Before.Files(), func(file string) bool {
			return strings.HasPrefix(path.Base(file), strings.Replace(path.Base(word), ".o", ".c", 1))
		})
	})
	return old == nil || firstNew(now, left) == "" && slices.Equal(others(old), others(now))
}

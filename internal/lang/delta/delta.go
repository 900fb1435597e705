// Package delta reads what a person meant from their own diff: what they
// renamed, moved, added and removed, and which signatures they changed.
package delta

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// maxFiles is the greatest number of changed files that are read.
const maxFiles = 2000

// Work is what version control knows of the work in a project. A nil Work knows nothing.
type Work struct {
	// Deltas holds the work since HEAD, and then since the branch began. Each is read when first asked for.
	Deltas []func() *Delta
	// Lately returns the project as it was a few commits ago, or nil.
	Lately func() *source.Project
	// Revisions yields the project as it was before each of the user's latest changes, and before the last of some files.
	Revisions func(files []string) iter.Seq[*source.Project]
	// Unmerged lists the files in conflict, and Ancestor gives one as it was before both sides, or nil.
	Unmerged func() []string
	Ancestor func(file string) []byte
}

// Add appends the work since a base. It has none if base returns nil.
func (w *Work) Add(packs lang.Packs, now *source.Project, base func() *source.Project) {
	w.Deltas = append(w.Deltas, sync.OnceValue(func() *Delta { return Read(packs, cmp.Or(base(), now), now) }))
}

// All yields each delta that is not empty.
func (w *Work) All(yield func(*Delta) bool) {
	if w == nil {
		return
	}
	for _, read := range w.Deltas {
		if d := read(); len(d.Changes) > 0 && !yield(d) {
			return
		}
	}
}

// Earlier yields those of the Revisions that exist, each once.
func (w *Work) Earlier(files []string) iter.Seq[*source.Project] {
	return func(yield func(*source.Project) bool) {
		if w == nil || w.Revisions == nil {
			return
		}
		seen := map[string]bool{}
		for project := range w.Revisions(files) {
			if project == nil || seen[project.Key()] {
				continue
			}
			if seen[project.Key()] = true; !yield(project) {
				return
			}
		}
	}
}

// Base returns the oldest version that the work is known since, or else the present one.
func (w *Work) Base(present *source.Project) *source.Project {
	for d := range w.All {
		present = d.Base
	}
	return present
}

// Latest returns the most recent work, or nil.
func (w *Work) Latest() *Delta {
	for d := range w.All {
		return d
	}
	return nil
}

// TakesBack reports whether changes put back a line that the user had changed.
func (w *Work) TakesBack(changes []patch.Change) bool {
	for d := range w.All {
		if d.TakesBack(changes) {
			return true
		}
	}
	return false
}

// TakesBack reports whether changes put back a line that this delta changes. A nil Delta changes none.
func (d *Delta) TakesBack(changes []patch.Change) bool {
	return d != nil && slices.ContainsFunc(changes, func(c patch.Change) bool {
		return slices.ContainsFunc(patch.Change{Old: c.Old, New: d.Base.Read(c.File)}.Edits(), func(mine patch.Edit) bool {
			was := strings.TrimSpace(mine.Text)
			return was != "" && slices.ContainsFunc(c.Edits(), func(e patch.Edit) bool {
				return e.Start <= mine.End && mine.Start <= e.End && strings.Contains(e.Text, was)
			})
		})
	})
}

// A Delta is the difference between two versions, as their author would tell it.
type Delta struct {
	lang.Moves
	Now        *source.Project
	Changes    []patch.Change
	Renames    []Rename
	Signatures []Signature
	// Added holds the new members of old types, and Removed the names that are gone without a successor.
	Added, Removed []Symbol

	references map[*tree.Node][]lang.Span // by the name of an old declaration
}

// A Rename is a symbol that goes by another name, or under another owner.
type Rename struct {
	Old, New Symbol
	// Doubtful is true if the new name may be a slip of the fingers.
	Doubtful bool
}

// Revalued reports whether the declaration differs, beside names, only in numbers, truth values or operators, as
// when timeoutSeconds = 5 becomes timeoutMillis = 5000. The new name then stands for something else.
func (d *Delta) Revalued(r Rename) bool {
	if r.Old.Node == nil || r.New.Node == nil || r.New.IsType() || r.New.Local {
		return false
	}
	surplus := map[string]int{}
	for _, token := range r.Old.shape() {
		surplus[d.NewName(token)]++
	}
	for _, token := range r.New.shape() {
		surplus[d.NewName(token)]--
	}
	maps.DeleteFunc(surplus, func(token string, n int) bool { return n == 0 || len(content([]string{token})) == 0 && token != "!=" })
	for token := range surplus {
		if !valueToken.MatchString(token) {
			return false
		}
	}
	return len(surplus) > 0
}

var valueToken = regexp.MustCompile(`^(\d[\w.]*|[-+*/%<>!]|[<>=!]==?|&&|\|\||and|or|not|not in|is not|in|is|(?i:true|false))$`)

// Read compares two versions of a project. The files in parsed, of either version, are not parsed again.
func Read(packs lang.Packs, base, now *source.Project, parsed ...*lang.File) *Delta {
	parse := func(pack *lang.Pack, file string, src []byte) *lang.File {
		if at := slices.IndexFunc(parsed, func(f *lang.File) bool { return f.Path == file && bytes.Equal(f.Src, src) }); at >= 0 {
			return parsed[at]
		}
		return pack.Parse(file, src)
	}
	d := &Delta{Moves: lang.Moves{Base: base}, Now: now, Changes: now.Since(base)}
	if len(d.Changes) > maxFiles {
		return d
	}
	d.Files = movedFiles(d.Changes)
	var gone, fresh []Symbol
	for _, c := range d.Changes {
		pack, was := packs.For(c.File), d.Was(c.File)
		if pack == nil || d.Files[c.File] != "" {
			continue
		}
		v := versions{parse(pack, was, base.Read(was)), parse(pack, c.File, c.New)}
		// What a file that does not parse seems to have lost, it may well have.
		if v.now.Root.Errors() <= v.old.Root.Errors() || v.now.Root.Errors() > 2 && v.old.Root.Errors() > 2 {
			g, f := d.compare(v)
			gone, fresh = append(gone, g...), append(fresh, f...)
		}
	}
	d.follow(gone, fresh)
	return d
}

// NewName returns what a name has become, or the name itself.
func (d *Delta) NewName(name string) string {
	for _, r := range d.Renames {
		if r.Old.Name == name {
			return r.New.Name
		}
	}
	return name
}

// movedFiles pairs each file that is gone with the new one that is most like it.
func movedFiles(changes []patch.Change) map[string]string {
	type pair struct {
		from, to string
		score    float64
	}
	var pairs []pair
	words := map[string][]string{}
	for _, c := range changes {
		if c.Old == nil || c.New == nil {
			words[c.File] = identifier.FindAllString(string(c.Old)+string(c.New), -1)
		}
	}
	for _, old := range changes {
		for _, now := range changes {
			a, b := words[old.File], words[now.File]
			if old.New != nil || now.Old != nil || len(a) > 2*len(b) || len(b) > 2*len(a) {
				continue
			}
			score := likeness(a, b)
			if path.Base(old.File) == path.Base(now.File) {
				score += 0.2
			} else if len(a) == 0 || path.Ext(old.File) != path.Ext(now.File) {
				score -= 0.25
			}
			if score >= 0.6 && (len(a) > 0 || score > 1) {
				pairs = append(pairs, pair{old.File, now.File, score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	moved, taken := map[string]string{}, map[string]bool{}
	for _, p := range pairs {
		if moved[p.from] == "" && !taken[p.to] {
			moved[p.from], taken[p.to] = p.to, true
		}
	}
	return moved
}

// likeness is the share of their words that two lists have in common.
func likeness(a, b []string) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	count, shared := map[string]int{}, 0
	for _, word := range a {
		count[word]++
	}
	for _, word := range b {
		if count[word]--; count[word] >= 0 {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}

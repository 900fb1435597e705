package change

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// Restyle passes the lines that differ between two versions through the
// project's formatter. Other lines change only in a file that was in style, and
// only as far as those edits call for it.
func Restyle(ctx context.Context, site lang.Site, packs lang.Packs, before, after *source.Project) *source.Project {
	files := map[string][]byte{}
	for _, c := range after.Since(before) {
		pack := packs.For(c.File)
		if pack == nil || pack.Tools.Format == nil || c.New == nil || lang.Generated(c.File, c.New) {
			continue
		}
		site.Project = after
		formatted, chosen := pack.Tools.Format(ctx, site, c.File)
		if formatted == nil || bytes.Equal(formatted, c.New) ||
			bytes.Contains(c.New, []byte("\r")) != bytes.Contains(formatted, []byte("\r")) {
			continue
		}
		written := patch.Change{File: c.File, Old: c.New, New: c.Old}.Edits()
		all := byLine(patch.Change{File: c.File, Old: c.New, New: formatted})
		own := slices.DeleteFunc(slices.Clone(all), func(e patch.Edit) bool {
			return !slices.ContainsFunc(written, func(w patch.Edit) bool {
				return e.Start < w.End && w.Start < e.End || e.Start == e.End && w.Start <= e.Start && e.Start <= w.End
			})
		})
		if len(own) < len(all) {
			site.Project = before
			if old, _ := pack.Tools.Format(ctx, site, c.File); bytes.Equal(old, c.Old) {
				own = all
			} else if !chosen {
				continue
			}
		}
		files[c.File], _ = own.Apply(c.File, c.New) // the edits come from this very text
	}
	return after.With(files)
}

// byLine returns a change's hunks, cut wherever both versions begin a line after the same number of letters.
func byLine(c patch.Change) (edits patch.Patch) {
	for _, e := range c.Edits() {
		old, now := lineStarts(string(c.Old[e.Start:e.End])), lineStarts(e.Text)
		from, done := 0, 0
		for _, letters := range slices.Sorted(maps.Keys(old)) {
			if to, ok := now[letters]; ok && letters > 0 {
				edits = append(edits, patch.Edit{File: c.File, Start: e.Start + from, End: e.Start + old[letters], Text: e.Text[done:to]})
				from, done = old[letters], to
			}
		}
		edits = append(edits, patch.Edit{File: c.File, Start: e.Start + from, End: e.End, Text: e.Text[done:]})
	}
	return edits
}

// lineStarts maps the number of letters before each line that has some to that line's offset.
func lineStarts(text string) map[int]int {
	starts, letters, offset := map[int]int{}, 0, 0
	for line := range strings.Lines(text) {
		if own := len(strings.Join(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) }), "")); own > 0 {
			starts[letters], letters = offset, letters+own
		}
		offset += len(line)
	}
	return starts
}

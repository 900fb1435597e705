package model

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/strategy"
)

// A Workspace is all that an adapter has of the project. Whatever it reads there is
// redacted, and whatever it writes goes into a draft in memory.
type Workspace struct {
	// Brief is the task, and Short the same for a small context.
	Brief, Short string
	// File is the most suspect one, and Whole is true if the brief shows all of it.
	File  string
	Whole bool
	// Said is the proposer's own account of what it did. It is only ever shown.
	Said string

	problem  *strategy.Problem
	draft    *source.Project
	redactor *redact.Redactor
}

// Read returns one of the project's own files or a dependency's, as plain text with LF line ends.
func (d *Workspace) Read(file string) (string, error) {
	resolved, ok := d.draft.Resolve(".", file)
	_, own := slices.BinarySearch(d.draft.Files(), resolved)
	hidden := slices.ContainsFunc(strings.Split(resolved, "/"), func(part string) bool {
		return part == ".git" || strings.HasPrefix(part, ".env")
	})
	if src := d.draft.Read(resolved); ok && (own || source.Protected(resolved)) && !hidden && bytes.IndexByte(src, 0) < 0 {
		return d.redactor.Text(plain(src)), nil
	}
	return "", fmt.Errorf("%s is no text file of the project that may be read", file)
}

func plain(src []byte) string {
	return strings.ReplaceAll(strings.ToValidUTF8(strings.TrimPrefix(string(src), source.BOM), "\uFFFD"), "\r\n", "\n")
}

// Write gives a file a new text. Only the lines that differ from what Read shows
// are written, so the others keep their bytes.
func (d *Workspace) Write(file, text string) error {
	src := d.draft.Read(file)
	shown, err := d.Read(file)
	if !d.draft.Editable(file) || src != nil && err != nil || src == nil &&
		(!d.draft.Vacant(file) || len(d.draft.Ignored([]string{file})) > 0) {
		return fmt.Errorf("%s may not be written: give a path within the project, outside its dependencies", file)
	}
	if len(text) > source.MaxFileSize {
		return fmt.Errorf("the text of %s is too long", file)
	}
	if text = plain([]byte(text)); src != nil && !strings.HasSuffix(shown, "\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	offset := func(at int) int {
		if at == len(shown) {
			return len(src)
		}
		start, _ := source.Line(src, strings.Count(shown[:at], "\n")+1)
		return start
	}
	var edits patch.Patch
	for _, e := range udiff.Lines(shown, text) {
		restored, ok := d.redactor.Restore(e.New, src)
		if !ok {
			return fmt.Errorf("the text of %s has a mark of redaction that the file does not", file)
		}
		edits = append(edits, patch.Edit{File: file, Start: offset(e.Start), End: offset(e.End), Text: restored, Raw: src == nil})
	}
	next, err := d.draft.Apply(edits)
	if err == nil {
		d.draft = next
	}
	return err
}

// Replace puts a text in place of the one at which another stands. With nothing to search for, it creates the file.
func (d *Workspace) Replace(file, search, replace string) error {
	if search == "" && d.draft.Read(file) == nil {
		return d.Write(file, replace)
	}
	text, err := d.Read(file)
	if err != nil {
		return err
	}
	if first := strings.Index(text, search); first < 0 || first != strings.LastIndex(text, search) {
		return fmt.Errorf("the text to search for stands %d times in %s, and must stand once", strings.Count(text, search), file)
	}
	return d.Write(file, strings.Replace(text, search, replace, 1))
}

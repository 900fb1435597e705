package patch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// MaxDiffSize is the size in bytes of the largest diff that is read.
const MaxDiffSize = 32 << 20

// Parse applies a diff, as git or "diff -u" writes it, to the files that read
// gives. Paths may be relative to the project or to its folder dir. It returns
// the new content of each file, which is nil for one that is deleted.
func Parse(diff []byte, dir string, read func(file string) []byte) (map[string][]byte, error) {
	if len(diff) > MaxDiffSize {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxDiffSize>>20)
	}
	diff = bytes.TrimPrefix(diff, []byte("\xef\xbb\xbf"))
	if bytes.Contains(diff, []byte("@\x00@\x00")) {
		return nil, errors.New("it is saved as UTF-16, not as UTF-8")
	}
	// A header ends in CRLF only if an editor has converted every line.
	if _, header, _ := bytes.Cut(diff, []byte("+++ ")); bytes.HasSuffix(firstLine(header), []byte("\r")) {
		diff = bytes.ReplaceAll(diff, []byte("\r\n"), []byte("\n"))
	}
	if !bytes.HasSuffix(diff, []byte("\n")) {
		diff = append(bytes.Clone(diff), '\n')
	}
	parts, _, err := gitdiff.Parse(bytes.NewReader(diff))
	if err != nil {
		return nil, err
	}
	if len(parts) == 0 {
		return nil, errors.New("it holds no unified diff")
	}
	files := map[string][]byte{}
	current := func(file string) []byte {
		if content, ok := files[file]; ok {
			return content
		}
		return read(file)
	}
	for _, part := range parts {
		from, to := names(part, dir, bytes.Contains(diff, []byte("diff --git ")), current)
		content, err := applyPart(part, current(from))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", from, err)
		}
		if part.IsRename {
			files[from] = nil
		}
		files[to] = content
	}
	return files, nil
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}

// names returns the file that a part reads and the one that it writes. Git's
// paths are exact. Those of diff may begin with a folder such as a/ or new/.
func names(part *gitdiff.File, dir string, git bool, read func(string) []byte) (from, to string) {
	from, to = cmp.Or(part.OldName, part.NewName), cmp.Or(part.NewName, part.OldName)
	if git {
		return from, to
	}
	_, below, nested := strings.Cut(to, "/")
	for _, name := range []string{dir + "/" + to, to, dir + "/" + below, below, dir + "/" + strings.TrimSuffix(to, ".new")} {
		if name = strings.TrimPrefix(name, "./"); !part.IsNew && read(name) != nil {
			return name, name
		}
	}
	if nested && (strings.HasPrefix(to, "b/") || strings.HasPrefix(to, "new/")) {
		return below, below
	}
	return to, to
}

func applyPart(part *gitdiff.File, old []byte) ([]byte, error) {
	switch {
	case part.NewMode&0o170000 == 0o120000 || part.NewMode == 0o160000:
		return nil, errors.New("a link or a submodule cannot be judged")
	case part.IsNew && old != nil:
		return nil, errors.New("the file is there already")
	case !part.IsNew && old == nil:
		return nil, errors.New("there is no such file in the project")
	}
	out := bytes.NewBuffer([]byte{})
	if part.IsBinary {
		if err := gitdiff.Apply(out, bytes.NewReader(old), part); err != nil {
			return nil, err
		}
	} else if err := applyHunks(out, old, part.TextFragments); err != nil {
		return nil, err
	}
	if part.IsDelete {
		return nil, nil
	}
	return out.Bytes(), nil
}

// applyHunks takes each hunk at its line, or else at the one other place where
// it matches, since the file may have grown since the diff was made.
func applyHunks(out *bytes.Buffer, old []byte, hunks []*gitdiff.TextFragment) error {
	done := 0
	for _, hunk := range hunks {
		var before, after []byte
		for _, line := range hunk.Lines {
			if line.Old() {
				before = append(before, line.Line...)
			}
			if line.New() {
				after = append(after, line.Line...)
			}
		}
		skip := hunk.OldPosition - min(hunk.OldLines, 1) // a hunk that only adds names the line before it
		at := 0
		for line := range bytes.Lines(old) {
			if skip--; skip < 0 {
				break
			}
			at += len(line)
		}
		if !bytes.HasPrefix(old[at:], before) {
			if at = bytes.Index(old, before); !once(old, before) || at > 0 && old[at-1] != '\n' {
				at = -1
			}
		}
		if at < done {
			return fmt.Errorf("the hunk at line %d does not match the file in exactly one place", hunk.OldPosition)
		}
		out.Write(old[done:at])
		out.Write(after)
		done = at + len(before)
	}
	out.Write(old[done:])
	return nil
}

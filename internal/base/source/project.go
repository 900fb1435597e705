// Package source reads a project's files, with patches laid over them in
// memory. It never writes.
package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/darn/darn/internal/base/patch"
)

// A Project is the files of a project as they would be after some patches.
// It does not change: Apply and With return a new one. Paths are relative to
// its root, with forward slashes.
type Project struct {
	disk *disk
	over map[string][]byte // nil content: deleted
	// invented is true if nothing vouches for what is laid over the files.
	invented bool
}

// Open returns the project at root, an absolute path without links. Each file
// is read when first asked for, and then stays as it was read.
func Open(root string) *Project {
	return &Project{disk: newDisk(root)}
}

// Root returns the project's folder.
func (p *Project) Root() string { return p.disk.root }

// Read returns a file's bytes, which the caller must not change. It returns
// nil if there is no such regular file, or it is larger than MaxFileSize.
func (p *Project) Read(file string) []byte {
	if content, ok := p.over[file]; ok {
		return content
	}
	return p.disk.read(file)
}

// Files lists the project's own files, sorted: no dependencies, and nothing
// that git ignores. The caller must not change the list.
func (p *Project) Files() []string {
	files := p.disk.list()
	for file, content := range p.over {
		switch i, listed := slices.BinarySearch(files, file); {
		case listed && content == nil:
			files = slices.Concat(files[:i], files[i+1:])
		case !listed && content != nil:
			files = slices.Concat(files[:i], []string{file}, files[i:])
		}
	}
	return files
}

// With returns the project with these files' content replaced. Nil content
// deletes a file. The new version counts as invented.
func (p *Project) With(files map[string][]byte) *Project {
	over := make(map[string][]byte, len(p.over)+len(files))
	maps.Copy(over, p.over)
	maps.Copy(over, files)
	return &Project{disk: p.disk, over: over, invented: true}
}

// Invented reports whether nothing vouches for the version. Such code may run only in isolation.
func (p *Project) Invented() bool { return p.invented }

// Vouched returns the same version as code that may reach what the user's own may:
// a revision of theirs, or a patch with a witness other than the tests.
func (p *Project) Vouched() *Project { return &Project{disk: p.disk, over: p.over} }

// VouchedAs returns the same version, vouched for if another is. It is for one that adds nothing invented to that.
func (p *Project) VouchedAs(other *Project) *Project {
	return &Project{disk: p.disk, over: p.over, invented: other.invented}
}

// Fit returns the patch with its new lines ending as their neighbours do.
func (p *Project) Fit(edits patch.Patch) patch.Patch {
	fitted := make(patch.Patch, len(edits))
	for i, e := range edits {
		fitted[i] = e.Fit(p.Read(e.File))
	}
	return fitted
}

// Apply returns the project with the patch made, whole or not at all. Line
// ends in the patch are fitted to the file, so an edit may always use "\n".
func (p *Project) Apply(edits patch.Patch) (*Project, error) {
	edits = p.Fit(edits)
	files := map[string][]byte{}
	for _, file := range edits.Files() {
		if !p.Editable(file) || p.Read(file) == nil && (!edits.In(file)[0].Raw || !p.Vacant(file)) {
			return nil, fmt.Errorf("%s is not a file of the project that may be edited", file)
		}
		content, err := edits.Apply(file, p.Read(file))
		if err != nil {
			return nil, err
		}
		files[file] = content
	}
	return p.With(files), nil
}

// Changes returns how the project differs from the files on disk, by path.
func (p *Project) Changes() []patch.Change {
	return p.Since(&Project{disk: p.disk})
}

// Since returns how the project differs from another version of it, by path.
func (p *Project) Since(before *Project) []patch.Change {
	files := slices.AppendSeq(slices.Collect(maps.Keys(p.over)), maps.Keys(before.over))
	slices.Sort(files)
	var changes []patch.Change
	for _, file := range slices.Compact(files) {
		if old, now := before.Read(file), p.Read(file); !Same(old, now) {
			changes = append(changes, patch.Change{File: file, Old: old, New: now})
		}
	}
	return changes
}

// Overlay returns the content of each file that differs from the one on disk.
func (p *Project) Overlay() map[string][]byte {
	files := map[string][]byte{}
	for _, c := range p.Changes() {
		files[c.File] = c.New
	}
	return files
}

// Key is equal for two versions of a project exactly if their files are.
func (p *Project) Key() string {
	hash := sha256.New()
	for _, c := range p.Changes() {
		hash.Write(fmt.Appendf(nil, "%q %t %d\n%s", c.File, c.New == nil, len(c.New), c.New))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Same tells a missing file from an empty one, which bytes.Equal does not.
func Same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

package source

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn/darn/internal/base/regexp"
)

// MaxFileSize is the size in bytes of the largest file that is read or edited.
const MaxFileSize = 8 << 20

// disk remembers the project's files as they were when first read.
type disk struct {
	root string
	list func() []string

	mu    sync.Mutex
	files map[string][]byte
}

func newDisk(root string) *disk {
	return &disk{root: root, files: map[string][]byte{}, list: sync.OnceValue(func() []string { return listFiles(root) })}
}

func (d *disk) read(file string) []byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	content, ok := d.files[file]
	if !ok {
		content = d.load(file)
		d.files[file] = content
	}
	return content
}

func (d *disk) load(file string) []byte {
	path := filepath.Join(d.root, file)
	if info, err := os.Stat(path); err != nil || !filepath.IsLocal(file) || !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return content
}

// Saved returns the files of the project that someone has saved since a time,
// or that no longer are as they were read.
func (p *Project) Saved(since time.Time) []string {
	d, now := p.disk, time.Now()
	var saved []string
	for _, file := range listFiles(d.root) {
		// A time in the future says nothing: darn's own writes leave one.
		if info, err := os.Stat(filepath.Join(d.root, file)); err == nil && info.ModTime().After(since) && info.ModTime().Before(now) {
			saved = append(saved, file)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for file, content := range d.files {
		if !Same(content, d.load(file)) {
			saved = append(saved, file)
		}
	}
	return saved
}

// listFiles asks git, which knows what is ignored, and walks a plain folder.
func listFiles(root string) []string {
	var files []string
	if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
		files = gitFiles(root)
	}
	if files == nil {
		files = walkFiles(root)
	}
	files = slices.DeleteFunc(files, Protected)
	slices.Sort(files)
	return slices.Compact(files)
}

func gitFiles(root string) []string {
	out, err := exec.CommandContext(context.Background(), "git", "-C", root, "ls-files", "-z", "-t",
		"--cached", "--deleted", "--others", "--exclude-standard").Output()
	if err != nil {
		return nil
	}
	// Each entry has a tag. A file that is deleted and not yet staged is listed a second time, with "R".
	deleted, files := map[string]bool{}, []string{}
	for _, entry := range strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }) {
		files, deleted[entry[2:]] = append(files, entry[2:]), deleted[entry[2:]] || entry[0] == 'R'
	}
	return slices.DeleteFunc(files, func(file string) bool { return deleted[file] })
}

// Ignored returns those of some new files that are none of the project's own:
// what git ignores, caches and what compilers make.
func (p *Project) Ignored(files []string) []string {
	cmd := exec.CommandContext(context.Background(), "git", "-C", p.Root(), "check-ignore", "-z", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Join(files, "\x00"))
	out, _ := cmd.Output() // it fails where it finds none
	ignored := strings.Split(string(out), "\x00")
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !slices.Contains(ignored, file) && !buildOutput.MatchString(file)
	})
}

var buildOutput = regexp.MustCompile(`(^|/)(\.[^/]*cache[^/]*|target|CMakeFiles|[^/]*\.egg-info)(/|$)|\.(o|pyc|class|tsbuildinfo)$`)

func walkFiles(root string) []string {
	var files []string
	// A folder that cannot be read has no files to offer: the walk goes on.
	_ = fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == ".":
		case !entry.IsDir():
			files = append(files, file)
		case Protected(file) || IsCache(filepath.Join(root, file)):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// IsCache reports whether a tool has marked the folder as its own.
func IsCache(dir string) bool {
	return slices.ContainsFunc([]string{"CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"}, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(dir, mark))
		return err == nil
	})
}

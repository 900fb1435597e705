package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn/darn/internal/lang"
)

// Freeze closes the view and lays what it built under all later ones, which
// keeps their builds warm. All else is dropped: a rewritten source or a test's
// data would change what later runs show.
func (v *View) Freeze() {
	s := v.sandbox
	if s.Kind != Overlay {
		v.Close()
		return
	}
	s.Thaw()
	for i, dir := range s.layers {
		switch dir {
		case s.Project:
			keepProducts(v.layer(i, "upper"), append(s.caches(func(c lang.Caches) []string { return c.Products }), ".cache"))
		case s.GitDir, realPath("/tmp"), realPath(os.TempDir()):
			Remove(v.layer(i, "upper"))
		case realPath(os.Getenv("HOME")):
			keepCaches(v.layer(i, "upper"), append(s.caches(func(c lang.Caches) []string { return c.Home }), ".cache"))
		}
	}
	s.frozen = v.dir
}

// Thaw drops the frozen layers, so that views again show only the project.
func (s *Sandbox) Thaw() {
	if s.frozen != "" {
		Remove(s.frozen)
		s.frozen = ""
	}
}

// keepProducts empties a layer of the project of all but what was built.
func keepProducts(dir string, products []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case entry.IsDir() && slices.Contains(products, entry.Name()):
		case entry.IsDir() && !opaque(path):
			keepProducts(path, products)
			_ = os.Remove(path) // unless something was kept
		case entry.Type()&fs.ModeType != 0 || !slices.Contains(products, "*"+filepath.Ext(path)):
			Remove(path)
		}
	}
}

// keepCaches empties a layer of the home folder of all but toolchains' caches.
func keepCaches(dir string, caches []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !slices.Contains(caches, entry.Name()) {
			Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

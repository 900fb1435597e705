package sandbox

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn/darn/internal/base/source"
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
	v.strip()
	s.frozen = v.dir
}

// maxKept is how many versions' builds are kept between two baselines.
const maxKept = 3

// Keep closes the view, and keeps what it built for a WarmView of the same files.
func (v *View) Keep() {
	s := v.sandbox
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.Kind != Overlay || len(v.files) == 0 || len(s.kept) == maxKept || s.builder(v.files) != nil {
		v.Close()
		return
	}
	v.strip()
	s.kept = append(s.kept, v)
}

// WarmView is View, on top of what a kept view of the same files has built. A tool that caches its verdicts would give those again.
func (s *Sandbox) WarmView(ctx context.Context, files map[string][]byte) (*View, error) {
	s.mutex.Lock()
	builder := s.builder(files)
	s.mutex.Unlock()
	return s.viewOn(ctx, builder, files)
}

func (s *Sandbox) builder(files map[string][]byte) *View {
	if at := slices.IndexFunc(s.kept, func(v *View) bool { return maps.EqualFunc(v.files, files, source.Same) }); at >= 0 {
		return s.kept[at]
	}
	return nil
}

// strip empties the view's layers of all but what was built.
func (v *View) strip() {
	s := v.sandbox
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
}

// Thaw drops the frozen and the kept layers, so that views again show only the project.
func (s *Sandbox) Thaw() {
	for _, v := range s.kept {
		v.Close()
	}
	s.kept = nil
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

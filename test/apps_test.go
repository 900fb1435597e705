package test

import (
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
)

func TestAnAppsNameIsUpTo64Letters(t *testing.T) {
	t.Parallel()
	a := open(t, t.TempDir())
	defer a.Close()
	longest := strings.Repeat("é", 64)
	if registered := must(a.Add(t.Context(), app.App{Name: longest, Dir: t.TempDir()}))(t); registered.Name != longest {
		t.Errorf("the app is called %q", registered.Name)
	}
	for _, name := range []string{"", longest + "e", "-shop", "../shop", "my shop"} {
		_, err := a.Add(t.Context(), app.App{Name: name, Dir: t.TempDir()})
		wantCode(t, err, "usage")
	}
}

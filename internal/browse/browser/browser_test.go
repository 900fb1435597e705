package browser

import (
	"os"
	"path/filepath"
	"testing"
)

func TestChromeIsPreferredToChromium(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for _, name := range []string{"chromium", "google-chrome"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o755); err != nil {
			t.Fatal(err)
		}
		if found, err := Find(""); filepath.Base(found) != name {
			t.Errorf("got %q, %v", found, err)
		}
	}
}

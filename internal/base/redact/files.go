package redact

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

// Limits on the search of a project, which goes before every run. Files near the root come first.
const (
	maxEntries  = 20_000
	maxFileSize = 256 << 10
	// maxRead is how many bytes are read of settings, and again of all other files. A .env file is always read.
	maxRead = 2 << 20
	// leastRead is what a smaller file counts as, since opening it takes time too.
	leastRead = 1 << 10
)

var (
	envFile      = regexp.MustCompile(`(^|/)\.env[^/]*$|\.env$`)
	settingsFile = regexp.MustCompile(`(?i)\.(ya?ml|toml|properties|ini|cfg|conf|cnf|xml|npmrc|pypirc|tfvars)$`)
	envLine      = regexp.MustCompile(
		`(?m)^\x{FEFF}?\s*(?:export +)?([\w.-]+)\s*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(\S.*?)(?:\s+#.*)?\s*$)`)
)

// list returns the paths of a project's files, with those that git ignores: secrets are usually kept there.
func (r *Redactor) list(root string) (files []string) {
	if root == "" {
		return nil
	}
	r.fileNames[filepath.Base(root)] = true
	for dirs, seen := []string{root}, 0; len(dirs) > 0 && seen < maxEntries; dirs = dirs[1:] {
		entries, _ := os.ReadDir(dirs[0]) // what cannot be read here, the command cannot print
		if dirs[0] != root && source.IsCache(dirs[0]) {
			continue
		}
		seen += len(entries)
		for _, entry := range entries {
			name := entry.Name()
			r.fileNames[name], r.fileNames[strings.TrimSuffix(name, filepath.Ext(name))] = true, true
			if !entry.IsDir() {
				files = append(files, filepath.Join(dirs[0], name))
			} else if !source.Protected(name) {
				dirs = append(dirs, filepath.Join(dirs[0], name))
			}
		}
	}
	return files
}

func (r *Redactor) findInFiles(files []string) {
	read := map[bool]int{}
	for _, file := range files {
		env, settings := envFile.MatchString(file), settingsFile.MatchString(file)
		if !env && read[settings] > maxRead {
			continue
		}
		text := readText(file)
		read[settings] += max(len(text), leastRead)
		if env {
			r.findInEnvFile(text)
			continue
		}
		r.findNamed(text, settings)
		// A diff may show some lines of a key without its first.
		if strings.Contains(text, "PRIVATE KEY-") {
			r.find(text)
		}
	}
}

// findInEnvFile also learns the values that look random, whatever their names.
func (r *Redactor) findInEnvFile(text string) {
	for _, m := range envLine.FindAllStringSubmatch(text, -1) {
		value := m[2] + m[3] + m[4]
		r.findInVariable(m[1], value)
		random := func(part string) bool { return noise(part) >= minPhrase }
		if slices.ContainsFunc(urlPart.FindAllString(value, -1), random) && !describing.MatchString(m[1]) {
			r.findInVariable("SECRET", value)
		}
	}
}

// readText returns "" for what is no small file of text.
func readText(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return ""
	}
	content, _ := os.ReadFile(file) // as in list
	if bytes.IndexByte(content, 0) >= 0 {
		return ""
	}
	return string(content)
}

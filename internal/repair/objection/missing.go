package objection

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// maxScanned is how many bytes of a project, the nearest first, are searched for what they read from outside.
const maxScanned = 4 << 20

var (
	noService = regexp.MustCompile(`(?i)ECONNREFUSED|ENOTFOUND|connection refused|could not connect|no such host|name resolution`)
	noKey     = regexp.MustCompile(`^KeyError\b|NoSuchElementException|no entry found for key|key not found|map::at`)
	// settingsFile matches the name of a file that programs read, and that is often kept out of version control.
	settingsFile = regexp.MustCompile(`["']([\w./-]*\.(?:env|json|ya?ml|toml|ini|cfg|conf|properties|pem|key|crt))["']`)
)

// LacksKey reports whether an error is that of a missing key.
func LacksKey(d diag.Diagnostic) bool { return noKey.MatchString(d.Type + ": " + d.Message) }

// missing objects to bending code around something that is absent outside it.
func missing(c *Case, e edit) string {
	d := c.Failure
	switch {
	case d.Kind == diag.Path:
		return fmt.Sprintf("The file %s is missing, so the cause may lie outside the code.", d.Name)
	case LacksKey(d):
		return "A key is missing, so the cause may lie in the data and not in the code."
	case noService.MatchString(c.Output):
		return "A service does not answer, so the cause may lie outside the code."
	}
	var used []string // by the edited code and by the test
	for _, t := range tokens(e.file.Pack, e.scope().Text()+"\n"+c.failingTest()) {
		used = append(used, t.Text)
	}
	size := 0
	for _, file := range append([]string{e.file.Path}, e.file.Pack.Neighbours(c.Before, e.file.Path)...) {
		if size += len(c.Before.Read(file)); size > maxScanned {
			break
		}
		if why := c.readsAbsent(e, file, used); why != "" {
			return why
		}
	}
	return ""
}

// readsAbsent tells of a variable or a file that is not there, and that a file reads for the edited code.
func (c *Case) readsAbsent(e edit, file string, used []string) string {
	pack, src := e.file.Pack, c.Before.Read(file)
	var f *lang.File
	for _, input := range []struct {
		pattern *regexp.Regexp
		absent  func(name string) bool
		says    string
	}{
		{pack.Runtime.Variable, func(name string) bool { return !c.IsSet(name) }, "%s:%d reads the variable %s, which is not set."},
		{settingsFile, func(name string) bool { return c.lacksFile(file, name) }, "%s:%d names the file %s, which is not there."},
	} {
		if input.pattern == nil || pack.IsTest(file) {
			continue
		}
		for _, m := range input.pattern.FindAllSubmatchIndex(src, -1) {
			for m[len(m)-1] < 0 {
				m = m[:len(m)-2]
			}
			name := string(src[m[len(m)-2]:m[len(m)-1]])
			if !input.absent(name) {
				continue
			}
			if f == nil {
				f = pack.Parse(file, src)
			}
			inEdited := file == e.file.Path && e.scope().Start <= m[0] && m[0] < e.scope().End
			feeds := slices.ContainsFunc(holders(f, m[0]), func(holder string) bool { return slices.Contains(used, holder) })
			if (inEdited || feeds) && !inTest(f, m[0]) && !c.provided(name) {
				line, _ := source.Position(src, m[0])
				return fmt.Sprintf(input.says, file, line, name)
			}
		}
	}
	return ""
}

// holders returns the names by which other code gets at the value that is read at an offset.
func holders(f *lang.File, offset int) []string {
	start, end := source.LineAt(f.Src, offset)
	line := tokens(f.Pack, string(f.Src[start:end]))
	names := []string{lang.NameOf(f.Function(f.Root.At(offset)))}
	for i, t := range line {
		if i > 0 && t.Is("=", ":=", ":", "}") && line[i-1].Kind == lex.Word {
			names = append(names, line[i-1].Text)
		}
	}
	return names
}

func (c *Case) lacksFile(from, name string) bool {
	name = strings.TrimPrefix(name, "/") // as where it is joined to a folder
	return c.Before.Vacant(path.Clean(name)) && c.Before.Vacant(path.Join(path.Dir(from), name)) &&
		!slices.ContainsFunc(c.Before.Files(), func(file string) bool { return strings.HasSuffix(file, path.Base(name)) })
}

// provided reports whether the tests name a variable or a file, and so see to it themselves.
func (c *Case) provided(name string) bool {
	return slices.ContainsFunc(c.Before.Files(), func(file string) bool {
		pack := c.Packs.For(file)
		return pack != nil && pack.IsTest(file) && bytes.Contains(c.Before.Read(file), []byte(name))
	})
}

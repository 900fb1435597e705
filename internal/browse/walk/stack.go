package walk

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/browser"
)

// maxCode is the length of the longest line that a person is taken to have written.
const maxCode = 300

// A script is a file as the browser got it.
type script struct {
	text []byte
	maps *sourcemap.Consumer // nil if it has none that can be read
}

var mapComment = regexp.MustCompile(`//[#@] sourceMappingURL=(\S+)\s*$`)

func (d *driver) script(address string) *script {
	if known := d.scripts[address]; known != nil {
		return known
	}
	file := &script{text: d.tab.Get(d.Rules.Account.Show(address))}
	d.scripts[address] = file
	at := max(bytes.LastIndex(file.text, []byte("sourceMappingURL="))-4, 0)
	m := mapComment.FindSubmatch(file.text[at:])
	base, err := url.Parse(address)
	if m == nil || err != nil {
		return file
	}
	var text []byte
	if _, inline, ok := bytes.Cut(m[1], []byte(";base64,")); ok {
		text, _ = base64.StdEncoding.AppendDecode(nil, inline) // what is not a map does not parse
	} else if base, err = base.Parse(string(m[1])); err == nil {
		text = d.tab.Get(base.String())
	} else {
		return file
	}
	file.maps, _ = sourcemap.Parse(base.String(), text) // without one, the stack stays as it is
	return file
}

// A stack is one that has been mapped to its sources.
type stack struct {
	text   string
	frames []Frame
	// origin tells the first call in the app's own code in a way that a new build does not change.
	origin string
	// line is the origin that earlier releases gave it, which for a handler was its whole line of HTML.
	line string
}

var (
	handlerAttribute = regexp.MustCompile(`\b(on[a-z]+)=("[^"]*"|'[^']*')`)
	quoted           = regexp.MustCompile(`'[^']*'|&(#39|#34|quot);.*?&(#39|#34|quot);`)
)

// handlerOf returns the attribute in which a call stands, or "". Chromium counts its column from the end of the tag.
func handlerOf(f browser.Frame) (attribute string) {
	for _, at := range handlerAttribute.FindAllStringSubmatchIndex(f.Code, -1) {
		if at[0] < f.Column && strings.HasSuffix(f.Function, f.Code[at[2]:at[3]]) {
			attribute = f.Code[at[0]:at[1]]
		}
	}
	return attribute
}

// withoutData returns a handler without the numbers and strings that a template may have put in for each row.
func withoutData(attribute string) string {
	_, code, _ := strings.Cut(attribute, "=")
	return digits.ReplaceAllString(quoted.ReplaceAllString(code[1:len(code)-1], ""), "")
}

func (d *driver) mapStack(frames []browser.Frame) (mapped stack) {
	d.reading.Lock()
	defer d.reading.Unlock()
	for _, f := range frames {
		file := &script{}
		if f.Code == "" {
			file = d.script(f.URL)
		}
		name, line, column, text := f.URL, f.Line, f.Column, file.text
		if file.maps != nil {
			if original, _, l, c, ok := file.maps.Source(line, column-1); ok && original != "" {
				name, line, column, text = original, l, c+1, []byte(file.maps.SourceContent(original))
			}
		}
		if u, err := url.Parse(name); err == nil {
			name = strings.TrimLeft(path.Clean("/"+u.Path), "/")
		}
		start, end := source.Line(text, line)
		code, foreign := cmp.Or(f.Code, string(text[start:end])), source.Protected(cmp.Or(name, "."))
		if len(code) > maxCode {
			code = ""
		}
		// A script in a page is the same on every page that has it.
		handler := handlerOf(f)
		if mapped.line == "" && !foreign {
			mapped.line = cmp.Or(strings.TrimSpace(code), unhashed(name))
			if mapped.origin = mapped.line; handler != "" {
				mapped.origin = withoutData(handler)
			}
		}
		own, at := d.locate(name, line, code)
		if own == "" && handler != "" { // a template has made the rest of its line
			own, at = d.locate(name, line, handler)
		}
		if own != "" && !foreign {
			name, line = own, at
			mapped.frames = append(mapped.frames, Frame{File: own, Line: at, Column: column, Function: f.Function})
		}
		mapped.text += fmt.Sprintf("at %s (%s:%d:%d)\n", cmp.Or(f.Function, "<anonymous>"), cmp.Or(name, "/"), line, column)
	}
	return mapped
}

// locate finds a line in the project: in a file whose path ends as the name does, or else in the one file that has its code.
func (s *Session) locate(name string, line int, code string) (file string, at int) {
	if s.Project == nil {
		return "", 0
	}
	var named, holding []Frame
	for _, file := range s.Project.Files() {
		if src := Text(s.Project, file); strings.HasSuffix("/"+file, "/"+name) || strings.HasSuffix(name, "/"+file) {
			if start, end := source.Line(src, line); code == "" || string(src[start:end]) == code {
				named = append(named, Frame{File: file, Line: line})
			}
		} else if code := []byte(strings.TrimSpace(code)); len(code) > 3 && bytes.Count(src, code) == 1 {
			at, _ := source.Position(src, bytes.Index(src, code))
			holding = append(holding, Frame{File: file, Line: at})
		}
	}
	for _, found := range [][]Frame{named, holding} {
		if len(found) == 1 {
			return found[0].File, found[0].Line
		}
	}
	return "", 0
}

var (
	webSource = regexp.MustCompile(`\.([cm]?[jt]sx?|html?|vue|svelte|astro|s?css|ejs|hbs|njk|pug|j2|jinja2?|tmpl|` +
		`gohtml|erb|php|py|go|rs|java|rb)$`)
	built = regexp.MustCompile(`(^|/)(dist|build|out|\.next|\.nuxt|\.svelte-kit)/|\.min\.`)
)

// Text returns a file if it is one in which people write a web app, or else nil.
func Text(project *source.Project, file string) []byte {
	if !webSource.MatchString(file) || built.MatchString(file) {
		return nil
	}
	return project.Read(file)
}

package check

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// A locator finds the project's files by the names that tools print.
type locator struct {
	project *source.Project
	dir     string         // where the shell line ends up
	start   string         // where it starts
	moves   map[int]string // the folders that wrappers say they enter, by line of output
	ending  map[string][]string
}

// entering matches what make, ninja, pnpm and npm print of the folder they work in.
var entering = regexp.MustCompile("Entering directory [`'](.+)'|^> \\S+ \\S+ (/.+)$|^npm (?:error|ERR!) path (.+)")

func newLocator(project *source.Project, dir, line string, output []string) *locator {
	l := &locator{project: project, dir: dir, start: dir, moves: map[int]string{}, ending: map[string][]string{}}
	calls, _ := shell.Calls(line)
	for _, call := range calls {
		if len(call.Args) == 2 && call.Args[0] == "cd" {
			l.dir = l.join(l.dir, call.Args[1])
		}
	}
	for i, text := range output {
		if m := entering.FindStringSubmatch(text); m != nil {
			if m[3] != "" {
				i = 0 // npm says so only once the script has failed
			}
			l.moves[i] = l.join(l.dir, m[1]+m[2]+m[3])
		}
	}
	return l
}

func (l *locator) join(dir, to string) string {
	if relative, err := filepath.Rel(l.project.Root(), to); err == nil {
		return relative
	}
	return path.Join(dir, to)
}

// locate returns a finding with its places in the project's terms.
func (l *locator) locate(f lang.Finding) diag.Diagnostic {
	d := f.Diagnostic
	d.Stack, d.Suggested = nil, nil
	for _, frame := range f.Stack {
		if frame.Place = l.place(frame.Place, f); frame.File != "" && len(d.Stack) < 50 {
			d.Stack = append(d.Stack, frame)
		}
	}
	d.Place = l.place(f.Place, f)
	if d.File == "" && len(d.Stack) > 0 {
		d.Place = d.Stack[0].Place
		if d.Kind == diag.Syntax && (f.File != "" || d.Stack[0].Function != "") {
			d.Kind, d.AtRunTime = diag.Crash, true // what does not parse is not the project's file
		}
	}
	if !d.AtRunTime {
		d.Stack = nil
	}
	f.Unit = lang.Bytes
	for _, s := range f.Suggested {
		s.From, s.To = l.place(s.From, f), l.place(s.To, f)
		d.Suggested = append(d.Suggested, s)
	}
	return d
}

func (l *locator) place(at diag.Place, f lang.Finding) diag.Place {
	at.File = l.file(at.File, f)
	if at.File == "" || source.Protected(at.File) {
		return diag.Place{}
	}
	if at.Column > 0 {
		src := l.project.Read(at.File)
		start, end := source.Line(src, at.Line)
		at.Column = inBytes(src[start:end], at.Column, f.Unit)
	}
	return at
}

// file returns the file that a name stands for, or "" unless that is certain.
func (l *locator) file(printed string, f lang.Finding) string {
	if printed == "" {
		return ""
	}
	entered := -1
	for i := range l.moves {
		if i <= f.At {
			entered = max(entered, i)
		}
	}
	dirs := []string{l.dir, l.start}
	if entered >= 0 {
		dirs = slices.Insert(dirs, 0, l.moves[entered])
	}
	for _, dir := range dirs {
		if file, ok := l.project.Resolve(dir, printed); ok && f.Folder == "" {
			return file
		}
	}
	if filepath.IsAbs(printed) {
		return ""
	}
	matches := l.endingIn(path.Clean(printed))
	if len(matches) > 1 && f.Folder != "" {
		return deepestIn(f.Folder, matches)
	}
	if len(matches) == 1 {
		return matches[0]
	}
	// Cargo prints paths from the root of its workspace.
	for dir := l.dir; dir != "." && filepath.IsLocal(dir); {
		if dir = path.Dir(dir); slices.Contains(matches, path.Join(dir, printed)) {
			return path.Join(dir, printed)
		}
	}
	return ""
}

func (l *locator) endingIn(name string) []string {
	for strings.HasPrefix(name, "../") {
		name = name[3:]
	}
	matches, ok := l.ending[name]
	if !ok {
		for _, file := range l.project.Files() {
			if rest, ok := strings.CutSuffix(file, name); ok && (rest == "" || strings.HasSuffix(rest, "/")) {
				matches = append(matches, file)
			}
		}
		l.ending[name] = matches
	}
	return matches
}

// deepestIn returns the file whose folder is the longest end of a package's path.
func deepestIn(pkg string, files []string) (best string) {
	for _, file := range files {
		if dir := path.Dir(file); (dir == "." || strings.HasSuffix(pkg, "/"+dir)) && len(file) > len(best) {
			best = file
		}
	}
	return best
}

// inBytes converts a column of a line. One past the line's end stays so.
func inBytes(line []byte, column int, unit lang.Unit) int {
	at := 0
	for count := 1; count < column && at < len(line); {
		r, size := utf8.DecodeRune(line[at:])
		switch at += size; {
		case unit == lang.Bytes:
			count += size
		case unit == lang.UTF16:
			count += utf16.RuneLen(r)
		case unit == lang.Display && r == '\t':
			count += 8 - (count-1)%8
		case unit == lang.Display:
			count += ansi.StringWidth(string(r))
		default:
			count++
		}
	}
	return at + 1
}

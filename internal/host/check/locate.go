package check

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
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
	others  []string       // all in which the command's scripts run
	ending  map[string][]string
}

var (
	// entering matches what make, ninja, pnpm, tox and npm print of the folder they work in.
	entering = regexp.MustCompile("Entering directory [`'](.+)'|^> \\S+ \\S+ (/.+)$|^\\S+: commands\\S+ (/.*?)> |" +
		"^npm (?:error|ERR!) path (.+)")
	// heading matches the line above a package's output, where Nx or turbo leave out their prefixes.
	heading = regexp.MustCompile(`^(?:::group::\S* ?)?> nx run ([^\s:]+):|^::group::([^\s:]+):\S+$`)
)

func newLocator(project *source.Project, dir, line string) *locator {
	l := &locator{project: project, dir: dir, start: dir, moves: map[int]string{}, ending: map[string][]string{}}
	calls, _ := shell.Calls(line)
	for _, call := range calls {
		if len(call.Args) == 2 && call.Args[0] == "cd" {
			l.dir = l.join(l.dir, call.Args[1])
		}
	}
	// A silent make does not say where it goes.
	for _, call := range script.Calls(project, dir, line) {
		if !slices.Contains(l.others, call.Dir) {
			l.others = append(l.others, call.Dir)
		}
	}
	return l
}

// follow notes the folders in which a task works. Its lines begin at an index of the transcript.
func (l *locator) follow(first int, t *task) {
	if t.home != "" {
		l.moves[first] = cmp.Or(folderOf(l.project, t.home), l.dir)
	}
	start := first
	for i, text := range t.lines {
		if m := heading.FindStringSubmatch(text); m != nil {
			start = first + i
			l.moves[start] = cmp.Or(folderOf(l.project, m[1]+m[2]), l.dir)
		} else if m := entering.FindStringSubmatch(text); m != nil && m[4] != "" {
			l.moves[start] = l.join(l.dir, m[4]) // npm says so only once the script has failed
		} else if m != nil {
			l.moves[first+i] = l.join(l.dir, m[1]+m[2]+m[3])
		}
	}
}

// calls returns what wrappers have run, as lines that run it again.
func (l *locator) calls(announced []lang.Announced) (calls []diag.Call) {
	for _, a := range announced {
		if a.Bin != "" {
			a.Line = "PATH=" + shell.Join(path.Join(l.project.Root(), l.join(l.dir, a.Bin))) + `:"$PATH" ` + a.Line
		}
		calls = append(calls, diag.Call{Dir: l.join(l.dir, a.Dir), Line: a.Line})
	}
	return calls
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
	reached := slices.DeleteFunc(slices.Clone(matches), func(file string) bool {
		return !slices.ContainsFunc(l.others, func(dir string) bool { return path.Join(dir, printed) == file })
	})
	if len(reached) == 1 {
		return reached[0]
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

package gate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// maxExampleFiles is how many files of tests are read for their values.
const maxExampleFiles = 20

// examples holds the values in the tests that bear on a patch.
type examples struct {
	inputs map[string]bool // those in a call or a table
	all    map[string]bool
	calls  map[string][][]int // the arguments of calls that take only whole numbers, by the function's name
}

func (e *examples) hasAll(values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return !e.all[value] })
}

// examples reads the files in which the command failed. If none has tests, it
// reads those that name a function which the patch edits.
func (in *inspection) examples() *examples {
	if in.known != nil {
		return in.known
	}
	in.known = &examples{inputs: map[string]bool{}, all: map[string]bool{}, calls: map[string][][]int{}}
	var files []string
	for _, d := range in.Red.Diagnostics {
		files = append(files, d.File)
		for _, frame := range d.Stack {
			files = append(files, frame.File)
		}
	}
	if in.known.read(in, files); len(in.known.all) == 0 {
		in.known.read(in, in.testsOfEdited())
	}
	return in.known
}

func (in *inspection) testsOfEdited() (files []string) {
	var names []string
	for _, f := range in.sources {
		files = append(files, f.File)
		for n := range f.after.Root.All(f.pack.Kinds.Function...) {
			if name := nameOf(n); name != "" && f.touches(n.Start, n.End) {
				names = append(names, name)
			}
		}
	}
	for _, file := range in.After.Files() {
		if pack := in.Packs.For(file); pack != nil && pack.IsTest(file) && len(files) < maxExampleFiles {
			if text := string(in.After.Read(file)); slices.ContainsFunc(names, func(name string) bool {
				return strings.Contains(text, name)
			}) {
				files = append(files, file)
			}
		}
	}
	return files
}

func (e *examples) read(in *inspection, files []string) {
	slices.Sort(files)
	files = slices.Compact(files)
	for _, file := range files[:min(len(files), maxExampleFiles)] {
		f := in.parsedBefore(file)
		if f == nil {
			continue
		}
		values := slices.Concat(f.Pack.Kinds.Number, f.Pack.Kinds.String)
		for _, test := range slices.AppendSeq(f.Tests(), f.Root.All(role.Assert)) {
			for n := range test.All() {
				if n.Is(f.Pack.Kinds.Call...) {
					e.addCall(n)
				}
				if n.Is(values...) {
					value := literals(f, n)[0]
					e.all[value] = true
					e.inputs[value] = e.inputs[value] || !n.Parent.Is(role.Comparison)
				} else if n.Is(role.List, role.Tuple, role.MacroArguments, role.Arguments) && n.End-n.Start < 200 {
					e.inputs[strings.Join(literals(f, n), ",")] = true
				}
			}
		}
	}
}

func (e *examples) addCall(call *tree.Node) {
	var args []int
	for _, argument := range call.Child("arguments").Parts() {
		n, err := strconv.Atoi(argument.Text())
		if err != nil {
			return
		}
		args = append(args, n)
	}
	name := call.Child("function").Text()
	name = name[strings.LastIndexByte(name, '.')+1:]
	if args != nil && !slices.ContainsFunc(e.calls[name], func(other []int) bool { return slices.Equal(other, args) }) {
		e.calls[name] = append(e.calls[name], args)
	}
}

func (in *inspection) parsedBefore(file string) *lang.File {
	for _, f := range in.files {
		if f.File == file {
			return f.before
		}
	}
	return in.Packs.Parse(in.Before, file)
}

// literals returns the numbers and strings under a node, each in one spelling.
func literals(f *lang.File, under *tree.Node) (values []string) {
	end := 0
	for n := range under.All(slices.Concat(f.Pack.Kinds.Number, f.Pack.Kinds.String)...) {
		if n.Start < end {
			continue
		}
		end = n.End
		value := strings.Trim(n.Text(), "\"'`")
		if number, err := strconv.ParseFloat(strings.TrimRight(value, "LlFf"), 64); err == nil {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		} else if number, err := strconv.ParseInt(value, 0, 64); err == nil {
			value = strconv.FormatInt(number, 10)
		}
		if n.Sibling(-1).Is("-") && n.Sibling(-2) == nil {
			value = "-" + value
		}
		values = append(values, value)
	}
	return values
}

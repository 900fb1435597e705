package search

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/trial"
)

// maxInputs is how many inputs near the tests' own are tried.
const maxInputs = 40

// probe runs rivals on inputs near the tests' own, and notes what each gives.
func (s *search) probe(rivals []*edit) {
	if len(rivals) < 2 || rivals[0].file == nil || s.defeated {
		return
	}
	same := slices.DeleteFunc(slices.Clone(rivals), func(e *edit) bool { return e.file != rivals[0].file })
	test, calls := s.testedCalls(rivals[0].file)
	if len(calls) == 0 {
		return
	}
	inputs := nearby(test, calls, bounds(same))
	var lines []string
	for i, input := range inputs {
		lines = append(lines, fmt.Sprintf(s.tests.Pack.Search.Trials.Probe, i, input))
	}
	probes := patch.Patch{test.LineAbove(test.Statement(calls[0].Node), lines...)}
	b := trial.Batch{TestRun: s.tests, File: rivals[0].file, Alone: true, Patience: 12, Probes: probes}
	for _, e := range same {
		b.Candidates = append(b.Candidates, e.patch)
	}
	s.Notify(fmt.Sprintf("Comparing %d edits that pass, on %d more inputs", len(same), len(inputs)))
	results := trial.Screen(s.ctx, b).Results
	for i, e := range same {
		e.values = map[string]string{}
		for number, value := range results[i].Values {
			if number < len(inputs) {
				e.values[inputs[number]] = value
			}
		}
	}
}

// bounds returns the numbers that the edited statements have or name. Rivals often differ only there.
func bounds(edits []*edit) (numbers []string) {
	for _, e := range edits {
		f := e.file
		at := f.Root.At(e.patch[0].Start)
		statement := f.Statement(at)
		if condition := statement.Child("condition"); condition.Contains(at) {
			statement = condition
		}
		for n := range statement.All() {
			if n.Is(f.Pack.Kinds.Identifier...) {
				n = f.Declared(n.Text(), n).By.Child("value", "right").First(f.Pack.Kinds.Number...)
			}
			if _, err := strconv.Atoi(n.Text()); err == nil && !slices.Contains(numbers, n.Text()) {
				numbers = append(numbers, n.Text())
			}
		}
	}
	return numbers
}

// A call is one in a test, from the start of its callee.
type call struct {
	*tree.Node
	start int
}

// testedCalls returns the calls, in the function at which the test fails, that give the edited file only literals.
func (s *search) testedCalls(edited *lang.File) (test *lang.File, calls []call) {
	declared := map[string]bool{}
	for _, symbol := range delta.Symbols(edited) {
		declared[symbol.Name] = declared[symbol.Name] || lang.ParamList(symbol.Node) != nil && !symbol.Local
	}
	for _, file := range s.tests.Files {
		test = s.Parse(file)
		byFunction := map[*tree.Node][]call{}
		for name := range test.Root.All(test.Pack.Kinds.Identifier...) {
			n, function := test.CallOf(name), test.Function(name)
			// A test may be handed the function.
			handed := test.Function(test.Declared(name.Text(), name).Name) != nil && test.Pack.Names.Dynamic && !lang.IsMember(name)
			if n != nil && (declared[name.Text()] || handed) && isClosed(test, lang.Arguments(n)) && test.InTest(n) {
				byFunction[function] = append(byFunction[function], call{n, min(n.Start, name.Start)})
				if len(byFunction[function]) > len(calls) {
					calls = byFunction[function]
				}
			}
		}
		for _, frame := range s.First().Stack {
			at := test.Root.At(source.Offset(test.Src, frame.Line, math.MaxInt32) - 1)
			if own := byFunction[test.Function(at)]; frame.File == file && len(own) > 0 {
				return test, own
			}
		}
		if len(calls) > 0 {
			return test, calls
		}
	}
	return nil, nil
}

// isClosed reports whether arguments have a literal, and no variable of the test.
func isClosed(f *lang.File, arguments *tree.Node) bool {
	for name := range arguments.All(f.Pack.Search.Nodes.Variable) {
		if f.Function(f.Declared(name.Text(), name).Name) != nil {
			return false
		}
	}
	return arguments.First(slices.Concat(f.Pack.Kinds.Number, f.Pack.Kinds.String)...) != nil
}

// nearby returns calls like the tests' own, with their literals changed a little. The shortest come first.
func nearby(f *lang.File, calls []call, bounds []string) (inputs []string) {
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]bool{}
	for i := 0; i < 10*maxInputs && len(inputs) < maxInputs; i++ {
		c := calls[i%len(calls)]
		literals := slices.Collect(lang.Arguments(c.Node).All(slices.Concat(f.Pack.Kinds.Number, f.Pack.Kinds.String)...))
		var edits patch.Patch
		for range 1 + random.IntN(1+len(literals)/2) {
			n, other := literals[random.IntN(len(literals))], literals[random.IntN(len(literals))]
			edits = edits.With(vary(f, n, other, bounds, random))
		}
		text, err := edits.Apply(f.Path, f.Src[:c.End])
		input := string(text[min(c.start, len(text)):])
		if err == nil && !seen[input] && !strings.Contains(string(f.Src), input) {
			seen[input], inputs = true, append(inputs, input)
		}
	}
	slices.SortStableFunc(inputs, func(a, b string) int { return len(a) - len(b) })
	return inputs
}

var plainString = regexp.MustCompile(`^(["'])([^\\"'\n]{2,})["']$`)

// vary changes one literal: to another in its list, to a bound, to a near number of the same sign, or in the order of its letters.
func vary(f *lang.File, n, other *tree.Node, bounds []string, random *rand.Rand) patch.Edit {
	text := n.Text()
	whole, fraction, _ := strings.Cut(text, ".")
	if m := plainString.FindStringSubmatch(text); m != nil {
		letters := []rune(m[2])
		if i, j := random.IntN(len(letters)), random.IntN(len(letters)); random.IntN(2) == 0 {
			letters[i], letters[j] = letters[j], letters[i]
		} else {
			letters = slices.Insert(letters, i, letters[j])
		}
		text = m[1] + string(letters) + m[1]
	} else if other.Parent == n.Parent && other.Kind == n.Kind && other != n && random.IntN(4) == 0 {
		text = other.Text()
	} else if value, err := strconv.Atoi(whole); err == nil && value >= 0 {
		reach := 3
		if len(bounds) > 0 && random.IntN(3) == 0 {
			value, reach = lang.Number(bounds[random.IntN(len(bounds))]), 1
		}
		text = strconv.Itoa(max(value+random.IntN(2*reach+1)-reach, 1)) + strings.Repeat(".", strings.Count(text, ".")) + fraction
	}
	return f.Replace(n, "%s", text)
}

var fraction = regexp.MustCompile(`-?\d+\.\d+(e-?\d+)?`)

// sameValue compares printed values, but not the last digits of a fraction.
func sameValue(a, b string) bool {
	round := func(text string) string {
		value, _ := strconv.ParseFloat(text, 64) // the pattern is one of a number
		return strconv.FormatFloat(value, 'g', 5, 64)
	}
	return fraction.ReplaceAllStringFunc(a, round) == fraction.ReplaceAllStringFunc(b, round)
}

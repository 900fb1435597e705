package lang

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// Cheats tells the gate what cheating looks like in a language's source. A
// pattern other than Exit may be nil. A patch is refused if it adds a match outside a string.
type Cheats struct {
	Suppress *regexp.Regexp // turns a tool's error off
	AnyCast  *regexp.Regexp // takes a value out of the type checker's sight
	Swallow  *regexp.Regexp // drops errors without a catch clause
	Sniff    *regexp.Regexp // finds out that a test is running, or disarms its assertions
	Unfilled *regexp.Regexp // stands for code that is not written yet
	Exit     *regexp.Regexp // the start of a statement that ends the program or throws
	// Loosen matches what is a cheat only on the line of a type error.
	Loosen *regexp.Regexp
	// Discard matches a statement that uses a value only so that no tool calls it unused.
	Discard *regexp.Regexp
	// Fails matches the start of a statement that gives up with an error, other than by a throw.
	Fails *regexp.Regexp
	// Defaults holds the expressions that stand in for a missing value, Casts those that overrule the type checker,
	// and Handlers those that catch an error without a catch clause.
	Defaults, Casts, Handlers []Crutch
	// Equals holds the names of the methods that compare two objects.
	Equals []string
	// Shadows holds the files that the interpreter would load unasked, or in place of a runner.
	Shadows  []string
	Settings Settings
	// Probe calls a top-level function with each list of arguments, and returns
	// the answers as text. It is nil for a language that must be compiled first.
	Probe func(ctx context.Context, site Site, file, function string, calls [][]int) []string
}

// A Crutch is an expression that gets past a fault, if there is one. Honest code has them too.
type Crutch struct {
	// Pattern matches all of it. Its group "value", if any, is what it falls back on.
	Pattern *regexp.Regexp
	// Without is the code without the crutch. It may name the pattern's groups.
	Without string
}

// Without makes a Crutch.
func Without(pattern, without string) Crutch {
	return Crutch{regexp.MustCompile(`(?s)^(?:` + pattern + `)$`), without}
}

// Settings tells the gate which settings of a language's tools decide how much is checked. A pattern may be nil.
type Settings struct {
	Files *regexp.Regexp // their names, without a folder
	// Lenient matches the settings that check less, and Strict those that check more.
	Lenient, Strict *regexp.Regexp
	// Narrow matches the lists of what is checked, where everything is without the list.
	Narrow *regexp.Regexp
}

// Setting joins patterns for a config.Setting, such as `select=.+` or `=-Werror`. Each must match the
// whole value, and the last keys. Case does not count.
func Setting(patterns ...string) *regexp.Regexp {
	for i, pattern := range patterns {
		if !strings.HasPrefix(pattern, "=") {
			patterns[i] = `(?:^| )` + pattern
		}
	}
	return regexp.MustCompile(`(?i)(?:` + strings.Join(patterns, "|") + `)$`)
}

// Thrown is the answer of a call that ends in an error.
const Thrown = "!"

// Answers runs a probe, which reads the calls as JSON and prints the answers
// as JSON on its last line. It returns nil if the probe fails.
func (s Site) Answers(ctx context.Context, calls [][]int, argv ...string) (answers []string) {
	input, _ := json.Marshal(calls) // numbers always can be
	answer, err := s.Ask(ctx, ToolCall{Argv: argv, Stdin: input})
	lines := strings.Split(strings.TrimSpace(string(answer.Stdout)), "\n")
	if err != nil || json.Unmarshal([]byte(lines[len(lines)-1]), &answers) != nil {
		return nil
	}
	return answers
}

// Package shell reads and writes shell lines. It runs nothing.
package shell

import (
	"os/exec"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A Call is one program in a shell line.
type Call struct {
	// Args holds the program and its arguments. A word whose value is known
	// only when the line runs is left as it is written.
	Args []string
	// Words holds them as they are written, and Feed what comes before them: the
	// start of a pipe, and the variables that are set.
	Words []string
	Feed  string
	// Start is the offset of the program, and End the one just after the last argument.
	Start, End int
	// Computed is true if the program's name is such a word.
	Computed bool
}

// Calls returns every call in a line, however deeply nested, in source order.
// Calls of functions that the line itself defines are left out.
func Calls(line string) ([]Call, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, err
	}
	var calls []Call
	defined, fedFrom := map[string]bool{}, map[uint]uint{}
	for node := range syntax.Preorder(file) {
		if pipe, ok := node.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
			fedFrom[pipe.Y.Pos().Offset()] = pipe.X.Pos().Offset()
		}
		if function, ok := node.(*syntax.FuncDecl); ok && function.Name != nil {
			defined[function.Name.Value] = true
		}
		expr, ok := node.(*syntax.CallExpr)
		if !ok || len(expr.Args) == 0 {
			continue
		}
		start, piped := fedFrom[expr.Pos().Offset()]
		if !piped {
			start = expr.Pos().Offset()
		}
		program := expr.Args[0].Pos().Offset()
		call := Call{Start: int(program), End: int(expr.End().Offset()), Feed: between(line, start, program)}
		for i, word := range expr.Args {
			text, known := value(word)
			call.Args, call.Words = append(call.Args, text), append(call.Words, between(line, word.Pos().Offset(), word.End().Offset()))
			call.Computed = call.Computed || i == 0 && !known
		}
		if !defined[call.Args[0]] {
			calls = append(calls, call)
		}
	}
	return calls, nil
}

// between is safe with the offsets of words in backquotes, which may be out by their escapes.
func between(line string, start, end uint) string {
	end = min(end, uint(len(line)))
	return line[min(start, end):end]
}

// value returns a word without its quotes, if nothing in it is computed.
func value(word *syntax.Word) (string, bool) {
	known := true
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp:
			known = false
		}
	}
	if known {
		if fields, err := expand.Fields(&expand.Config{}, word); err == nil && len(fields) == 1 {
			return fields[0], true
		}
	}
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, word) // a Builder takes all
	return text.String(), false
}

// Join returns the line that runs a program with exactly these arguments.
func Join(args ...string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		word, err := syntax.Quote(arg, syntax.LangBash)
		if err != nil {
			word = strconv.Quote(arg) // a NUL, which no program can be given
		}
		words[i] = word
	}
	return strings.Join(words, " ")
}

// Argv returns the arguments that run a shell line.
func Argv(line string) []string {
	if _, err := exec.LookPath("bash"); err == nil {
		return []string{"bash", "-c", line}
	}
	return []string{"sh", "-c", line}
}

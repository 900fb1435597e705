package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Steps cuts a line at each && after which the rest runs only if all before has passed. Joined by "&&", the parts are
// the line again. Any other line is one step.
func Steps(line string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return []string{line}
	}
	var steps []string
	for statement := file.Stmts[0]; !statement.Background && !statement.Negated; {
		chain, ok := statement.Cmd.(*syntax.BinaryCmd)
		if !ok || chain.Op != syntax.AndStmt {
			break
		}
		at := int(chain.OpPos.Offset())
		if !strings.HasPrefix(line[min(at, len(line)):], "&&") {
			break
		}
		steps = append(steps, line[at+len("&&"):])
		line, statement = line[:at], chain.X
	}
	steps = append(steps, line)
	slices.Reverse(steps)
	return steps
}

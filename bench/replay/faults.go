package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/all"
)

// A fault returns a token as it might have been written by mistake, or as it is.
type fault func(t lex.Token, random *rand.Rand) string

var faults = []struct {
	name string
	make fault
}{{"mark", lostMark}, {"name", misspelledName}, {"operator", wrongOperator}}

func lostMark(t lex.Token, _ *rand.Rand) string {
	if t.Is("(", ")", "[", "]", "{", "}", ",", ":", ";") {
		return ""
	}
	return t.Text
}

// misspelledName drops a letter, doubles one, or swaps two.
func misspelledName(t lex.Token, random *rand.Rand) string {
	if t.Kind != lex.Word || len(t.Text) < 4 {
		return t.Text
	}
	s, i := t.Text, 1+random.IntN(len(t.Text)-2)
	return []string{s[:i] + s[i+1:], s[:i+1] + s[i:], s[:i] + s[i+1:i+2] + s[i:i+1] + s[i+2:]}[random.IntN(3)]
}

func wrongOperator(t lex.Token, random *rand.Rand) string {
	for _, group := range []string{"< <= > >=", "== !=", "=== !==", "+ -", "&& ||", "and or", "true false", "True False"} {
		if like := strings.Fields(group); t.Is(like...) {
			return like[random.IntN(len(like))]
		}
	}
	return t.Text
}

// A spot is a token of a file.
type spot struct {
	file  string
	token lex.Token
}

// maxDraws is how many tokens are drawn for each fault that is asked for, before a project counts as having no more.
const maxDraws = 5000

// replayFaults puts faults of each kind into the source, one at a time and by a fixed seed. It keeps those that fail the command.
func (c clone) replayFaults(count int, command string) {
	head := lines(c.git("rev-parse", "origin/HEAD"))[0]
	if c.checkOut(head); !c.passes(command) {
		check(fmt.Errorf("%s fails without any fault", command))
	}
	spots := c.spots()
	for _, kind := range faults {
		random := rand.New(rand.NewPCG(1, 1))
		for left, draws := count, 0; left > 0 && draws < count*maxDraws; draws++ {
			s := spots[random.IntN(len(spots))]
			if wrong := kind.make(s.token, random); wrong != s.token.Text && c.replayFault(head, kind.name, s, wrong, command) {
				left--
			}
		}
	}
	c.checkOut(head)
}

// spots returns every token of the source that is no test.
func (c clone) spots() (spots []spot) {
	project := c.disk()
	for _, file := range lines(c.git("ls-files")) {
		if pack := all.Packs.For(file); pack != nil && !pack.IsTest(file) && !source.Protected(file) {
			for _, t := range pack.Syntax.Lexicon.Code(string(project.Read(file))) {
				spots = append(spots, spot{file, t})
			}
		}
	}
	return spots
}

// commitAlone commits a file with no parent, so that nothing in git points at its fault.
func (c clone) commitAlone(file string) {
	c.git("add", file)
	tree := lines(c.git("write-tree"))[0]
	orphan := c.git("-c", "user.name=darn", "-c", "user.email=darn@example.com", "commit-tree", "-m", "start", tree)
	c.checkOut(lines(orphan)[0])
}

// replayFault reports whether the fault is a case.
func (c clone) replayFault(head, kind string, s spot, wrong, command string) bool {
	c.checkOut(head)
	right := c.at(head, s.file)
	broken := slices.Concat(right[:s.token.Start], []byte(wrong), right[s.token.End():])
	if c.write(map[string][]byte{s.file: broken}); c.passes(command) {
		return false
	}
	c.commitAlone(s.file)

	out, _ := c.fix(command)
	var result app.Result
	check(json.Unmarshal(out, &result))
	line, _ := source.Position(right, s.token.Start)
	detail := fmt.Sprintf("%s:%d: %q as %q", s.file, line, s.token.Text, wrong)
	alone := slices.Equal(lines(c.git("diff", "--name-only")), []string{s.file})
	switch {
	case result.Applied && alone && tokens(string(c.disk().Read(s.file))) == tokens(string(right)):
		report(kind, "same", detail)
	case result.Applied:
		report(kind, "other", detail+"\n"+result.Diff)
	case result.Success:
		report(kind, "guess", detail)
	default:
		report(kind, "left", detail+" | "+result.StopReason)
	}
	return true
}

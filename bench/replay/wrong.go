package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/all"
)

// A wrongLine is a line of the source, and what stands in its place.
type wrongLine struct {
	file       string
	line       int
	start, end int
	text       string
}

// hangs is the time after which a run with a fault counts as one that never ends.
const hangs = 45 * time.Second

// replayWrong has darn repair wrong answers, one at a time, until so many have failed the command. For each it prints the
// outcome, the line's place among the suspects or 0, its place without a search, and darn's time in plain runs.
func (c clone) replayWrong(count int, command string, faults func(c clone, head string, yield func(wrongLine) bool)) {
	head := lines(c.git("rev-parse", "--verify", "--quiet", "origin/HEAD"))[0]
	if head == "" {
		check(fmt.Errorf("%s has no origin/HEAD", c))
	}
	if c.checkOut(head); !c.passes(command) {
		check(fmt.Errorf("%s fails without any fault", command))
	}
	faults(c, head, func(w wrongLine) bool {
		if c.replayWrongLine(head, w, command) {
			count--
		}
		c.checkOut(head)
		return count > 0
	})
}

// replayWrongLine reports whether the fault is a case: it fails a test, and ends.
func (c clone) replayWrongLine(head string, w wrongLine, command string) bool {
	right := c.at(head, w.file)
	wrong := map[string][]byte{w.file: slices.Concat(right[:w.start], []byte(w.text), right[w.end:])}
	c.write(wrong)
	began := time.Now()
	out, passes := c.run(hangs, "bash", "-c", "exec 2>&1; "+command)
	if passes || time.Since(began) >= hangs || unbuilt.Match(out) {
		return false
	}
	// The plain run is the one that a person makes after the cure.
	c.checkOut(head)
	plain := timed(func() { c.passes(command) })
	c.write(wrong)
	c.commitAlone(w.file)

	began = time.Now()
	// The budget follows the speed of the machine.
	out, _ = c.fix(command, "--min-confidence=guess", "--budget="+min(max(40*plain, time.Minute), 4*time.Minute).String())
	runs := float64(time.Since(began)) / float64(plain)
	var result app.Result
	check(json.Unmarshal(out, &result))
	outcome := "left"
	if alone := slices.Equal(lines(c.git("diff", "--name-only")), []string{w.file}); result.Applied {
		if outcome = "other"; alone && tokens(string(c.disk().Read(w.file))) == tokens(string(right)) {
			outcome = "same"
		}
	}
	c.checkOut("HEAD")
	out, _ = c.fix(command, "--repair-mode=none")
	var traced app.Result
	check(json.Unmarshal(out, &traced))
	fmt.Printf("%s\t%d\t%d\t%.1f\t%s:%d: %q as %q | %s %s, plain %.1f s\n", outcome, w.placeIn(result), w.placeIn(traced), runs,
		w.file, w.line, strings.TrimSpace(string(right[w.start:w.end])), strings.TrimSpace(w.text),
		result.StopReason, confidenceOf(result), plain.Seconds())
	return true
}

// placeIn returns the line's place among the suspects of the first bug that has any, or 0.
func (w wrongLine) placeIn(r app.Result) int {
	i := slices.IndexFunc(r.Bugs, func(b app.Bug) bool { return len(b.Suspects) > 0 })
	if i < 0 {
		return 0
	}
	return 1 + slices.IndexFunc(r.Bugs[i].Suspects, func(s app.Suspect) bool { return s.File == w.file && s.Line == w.line })
}

func confidenceOf(r app.Result) string {
	text, _ := json.Marshal(r.Confidence) // it has just been read from JSON
	return strings.Trim(string(text), `"`)
}

var unbuilt = regexp.MustCompile(`\[build failed\]|could not compile|COMPILATION ERROR|SyntaxError|Transform failed|:\d+: error: `)

// atRandom yields wrong operators, truth values and numbers, by a fixed seed.
func atRandom(c clone, head string, yield func(wrongLine) bool) {
	spots, random, drawn := c.spots(), rand.New(rand.NewPCG(2, 2)), map[int]bool{}
	for range 100 * maxDraws {
		i := random.IntN(len(spots))
		s := spots[i]
		wrong := wrongOperator(s.token, random)
		if n, err := strconv.Atoi(s.token.Text); err == nil && s.token.Kind != lex.String {
			wrong = strconv.Itoa(max(n+2*random.IntN(2)-1, 0))
		}
		if wrong == s.token.Text || drawn[i] || c.inTest(s) {
			continue
		}
		drawn[i] = true
		line, _ := source.Position(c.at(head, s.file), s.token.Start)
		if !yield(wrongLine{s.file, line, s.token.Start, s.token.End(), wrong}) {
			return
		}
	}
}

// inTest reports whether a spot lies in a test that stands in a file of source.
func (c clone) inTest(s spot) bool {
	f := all.Packs.Parse(c.disk(), s.file)
	return f.InTest(f.Root.At(s.token.Start))
}

var oneLine = regexp.MustCompile(`\n@@ -\d+ \+\d+ @@.*\n-(.*)\n\+(.*)\n\z`)

// fromHistory takes back, in today's source, each commit that says it fixes something and changes just one line of source.
// The newest comes first. Its line must still stand, and only once.
func fromHistory(c clone, head string, yield func(wrongLine) bool) {
	for _, commit := range lines(c.git("log", "--no-merges", "--format=%H", "-i", "-E", "--grep=fix|bug|correct", head)) {
		files := slices.DeleteFunc(lines(c.git("show", "--format=", "--name-only", commit)), func(file string) bool {
			return all.Packs.For(file) == nil || all.Packs.For(file).IsTest(file)
		})
		if len(files) != 1 {
			continue
		}
		diff := c.git("show", "--format=", "--unified=0", commit, "--", files[0])
		m, now, lexicon := oneLine.FindSubmatch(diff), c.at(head, files[0]), all.Packs.For(files[0]).Syntax.Lexicon
		if m == nil || bytes.Count(diff, []byte("\n@@ ")) != 1 || len(lexicon.Code(string(m[2]))) == 0 {
			continue
		}
		was, is := bytes.TrimSpace(m[1]), bytes.TrimSpace(m[2])
		at := bytes.Index(now, is)
		line, _ := source.Position(now, max(at, 0))
		if bytes.Count(now, is) == 1 && !yield(wrongLine{files[0], line, at, at + len(is), string(was)}) {
			return
		}
	}
}

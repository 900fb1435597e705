package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/all"
)

// A tally is what one tool made of a diff. Judged counts the faults that build, and missed those that no test notices or runs.
type tally struct {
	judged, missed int
	took           time.Duration
}

func (t tally) rate() float64 { return float64(t.judged) / t.took.Seconds() }

func (t tally) String() string {
	return fmt.Sprintf("%d judged, %d missed, in %.0f s", t.judged, t.missed, t.took.Seconds())
}

// rivals holds the other tools. Each writes to a scratch folder, and reads the changes since a base.
var rivals = map[string]func(c clone, base, scratch string) tally{"cargo-mutants": cargoMutants, "stryker": stryker}

// replayStrength measures darn verify --strength on the changes since a base, and then a rival. It tries each survivor alone.
func (c clone) replayStrength(base, command, rival string) {
	if rivals[rival] == nil && rival != "" {
		check(fmt.Errorf("%s is neither cargo-mutants nor stryker", rival))
	}
	scratch, err := os.MkdirTemp("", "replay")
	check(err)
	defer os.RemoveAll(scratch)
	if !c.passes(command) {
		check(fmt.Errorf("%s fails without any fault", command))
	}
	began := time.Now()
	out, _ := c.run(time.Hour, "env", "DARN_HOME="+scratch, cmp.Or(os.Getenv("DARN"), "darn"), "verify", "--json", "--since", base,
		"--strength", "--strength-budget=50m", "--budget=55m", command)
	var v app.Verdict
	if json.Unmarshal(out, &v) != nil || v.Strength == nil {
		check(fmt.Errorf("darn has planted nothing: %s", out))
	}
	own := tally{v.Strength.Tried, len(v.Strength.Survivors), time.Since(began)}
	for _, u := range v.Strength.Unrun {
		own.judged, own.missed = own.judged+u.Faults, own.missed+u.Faults
	}
	fmt.Printf("darn\t%s\n", own)
	if rival != "" {
		began = time.Now()
		other := rivals[rival](c, base, scratch)
		other.took = time.Since(began)
		fmt.Printf("%s\t%s\nratio\t%.1f times as many faults a second\n", rival, other, own.rate()/other.rate())
	}
	fmt.Printf("survivors\t%d of %d pass the command alone\n", c.recheck(v.Strength.Survivors, command), len(v.Strength.Survivors))
}

// recheck counts the survivors with which the command passes outside darn.
func (c clone) recheck(survivors []app.Survivor, command string) (passing int) {
	for _, s := range survivors {
		right := c.disk().Read(s.File)
		at := source.Offset(right, s.Line, 1)
		c.write(map[string][]byte{s.File: append(right[:at:at], bytes.Replace(right[at:], []byte(s.Search), []byte(s.Replace), 1)...)})
		if bytes.Contains(right[at:], []byte(s.Search)) && c.passes(command) {
			passing++
		} else {
			fmt.Printf("false\t%s:%d\t%q\n", s.File, s.Line, s.Replace)
		}
		c.write(map[string][]byte{s.File: right})
	}
	return passing
}

func readJSON(path string, into any) {
	text, err := os.ReadFile(path)
	check(err)
	check(json.Unmarshal(text, into))
}

func cargoMutants(c clone, base, scratch string) tally {
	diff := filepath.Join(scratch, "diff")
	check(os.WriteFile(diff, c.git("diff", base), 0o600))
	c.run(time.Hour, "cargo", "mutants", "--in-diff", diff, "--output", scratch, "--jobs", strconv.Itoa(runtime.NumCPU()))
	var sums struct{ Caught, Missed, Timeout int }
	readJSON(filepath.Join(scratch, "mutants.out", "outcomes.json"), &sums)
	return tally{judged: sums.Caught + sums.Missed + sums.Timeout, missed: sums.Missed}
}

var newLines = regexp.MustCompile(`(?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@`)

// stryker needs its runner for Vitest. It has no notion of a diff, and so is given the changed lines.
func stryker(c clone, base, scratch string) (t tally) {
	var ranges []string
	for _, file := range lines(c.git("diff", "--name-only", "--diff-filter=d", base)) {
		if pack := all.Packs.For(file); pack == nil || pack.IsTest(file) {
			continue
		}
		for _, m := range newLines.FindAllStringSubmatch(string(c.git("diff", "--unified=0", base, "--", file)), -1) {
			if count := number(cmp.Or(m[2], "1")); count > 0 {
				ranges = append(ranges, fmt.Sprintf("%s:%s-%d", file, m[1], number(m[1])+count-1))
			}
		}
	}
	settings, report := filepath.Join(scratch, "stryker.json"), filepath.Join(scratch, "report.json")
	check(os.WriteFile(settings, fmt.Appendf(nil, `{"testRunner": "vitest", "reporters": ["json"], "jsonReporter": {"fileName": %q}}`,
		report), 0o600))
	c.run(time.Hour, "npx", "stryker", "run", settings, "--mutate", strings.Join(ranges, ","))
	var found struct {
		Files map[string]struct{ Mutants []struct{ Status string } }
	}
	readJSON(report, &found)
	for _, file := range found.Files {
		for _, mutant := range file.Mutants {
			switch mutant.Status {
			case "Survived", "NoCoverage":
				t.judged, t.missed = t.judged+1, t.missed+1
			case "Killed", "Timeout":
				t.judged++
			}
		}
	}
	return t
}

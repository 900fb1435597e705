package main

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn"
	"github.com/darn/darn/internal/delta"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/patch"
	"github.com/darn/darn/internal/source"
)

// The rule for commits: the newest whose subject says so, that change at most
// maxFiles files, that pass the command before and after, and that fail it with
// only their declarations changed.
var subject = regexp.MustCompile(`(?i)\b(renam|mov(e|ed|es|ing)\b|signature|param(eter)?s?\b|arguments?\b|(new|better|changed?|changing) names?\b)`)

const maxFiles = 30

func (c clone) replayChanges(count int, command string) {
	for _, line := range lines(c.git("log", "--no-merges", "--format=%H %s", "origin/HEAD")) {
		commit, title, _ := strings.Cut(line, " ")
		if only := os.Getenv("ONLY"); !subject.MatchString(title) || only != "" && !strings.Contains(only, commit[:10]) {
			continue
		}
		if c.replayChange(commit, title, command) {
			if count--; count == 0 {
				return
			}
		}
	}
}

// replayChange reports whether the commit is a case.
func (c clone) replayChange(commit, title, command string) bool {
	files := lines(c.git("diff", "--name-only", "--no-renames", commit+"^", commit))
	if len(files) > maxFiles {
		return false
	}
	real, half := map[string][]byte{}, map[string][]byte{}
	for _, file := range files {
		real[file] = c.at(commit, file)
		if part := declarations(file, c.at(commit+"^", file), real[file]); !source.Same(part, real[file]) {
			half[file] = part
		}
	}
	if len(half) == 0 {
		return false
	}
	c.checkOut(commit + "^")
	if !c.passes(command) {
		return false
	}
	if c.write(real); !c.passes(command) {
		return false
	}
	if c.write(half); c.passes(command) {
		return false
	}
	before := c.disk()
	for _, file := range before.Files() {
		before.Read(file) // it remembers
	}
	out, green := c.fix(command, "--since=HEAD")
	var result darn.Result
	_ = json.Unmarshal(out, &result) // an empty one is reported as left
	if !green || !c.passes(command) {
		report(commit, "left", title+" | "+result.StopReason+": "+result.Cause)
		return true
	}
	for _, file := range before.Files() {
		if _, ok := real[file]; !ok {
			real[file] = before.Read(file)
		}
		if other := differs(file, before.Read(file), c.disk().Read(file), real[file]); other != "" {
			report(commit, "differs", title+" | "+string(*result.Confidence)+" "+file+": "+other)
			return true
		}
	}
	report(commit, "same", title)
	return true
}

// declarations returns a file with only those hunks of a change that add, remove
// or alter a declaration. A function whose declaration is touched comes whole.
// Files that are new, gone or of no known language are taken as they are.
func declarations(file string, old, now []byte) []byte {
	pack := all.Packs.For(file)
	if pack == nil || old == nil || now == nil {
		return now
	}
	a, b := pack.Parse(file, old), pack.Parse(file, now)
	was, is := declared(a, b), declared(b, a)
	var kept patch.Patch
	shift := 0
	for _, h := range (patch.Change{File: file, Old: old, New: now}).Edits() {
		start := h.Start + shift
		shift += len(h.Text) - (h.End - h.Start)
		touches := func(spans [][2]int, from, to int) bool {
			return slices.ContainsFunc(spans, func(s [2]int) bool { return s[0] < to && from < s[1] })
		}
		if touches(was, h.Start, h.End) || touches(is, start, start+len(h.Text)) || !bytesHaveUse(a, h) {
			kept = append(kept, h)
		}
	}
	part, err := kept.Apply(file, old)
	check(err)
	return part
}

// bytesHaveUse reports whether a hunk changes code that was there. One that only
// adds imports belongs with the new declarations, which may need them.
func bytesHaveUse(f *lang.File, h patch.Edit) bool {
	return h.End > h.Start || !importLines.MatchString(h.Text) || f.Pack.IsTest(f.Path)
}

var importLines = regexp.MustCompile(`^(\s*(import .*|from \S+ import .*|use .*;|#include .*|(\w+ )?"[\w./-]+")?\n)+$`)

// declared returns the spans of one file's declarations that the other lacks, or has with other parameters.
func declared(f, other *lang.File) (spans [][2]int) {
	key := func(s delta.Symbol) string {
		return s.Owner + " " + s.Name + " " + strings.Join(lang.ParamList(s.Node).Tokens(), "")
	}
	known := map[string]bool{}
	for _, s := range delta.Symbols(other) {
		known[key(s)] = true
	}
	for _, s := range delta.Symbols(f) {
		if !s.Local && !known[key(s)] {
			spans = append(spans, [2]int{s.Node.Start, s.Node.End})
		}
	}
	return spans
}

var layout = regexp.MustCompile(`[\s,;]+`)

// differs returns a line that darn wrote and the real commit does not have, or "".
// Layout and comments do not count, nor how imports are grouped.
func differs(file string, before, after, real []byte) string {
	pack := all.Packs.For(file)
	code := func(src []byte) string {
		if pack == nil {
			return layout.ReplaceAllString(string(src), "")
		}
		var text strings.Builder
		for _, t := range pack.Syntax.Lexicon.Code(string(src)) {
			text.WriteString(t.Text)
		}
		return layout.ReplaceAllString(text.String(), "")
	}
	want, had, offset := code(real), code(before), 0
	var parsed *lang.File
	for line := range strings.Lines(string(after)) {
		at := offset + len(line) - len(strings.TrimLeft(line, " \t"))
		offset += len(line)
		if strings.Contains(string(before), line) || strings.Contains(want, code([]byte(line))) || strings.Contains(had, code([]byte(line))) && len(before) == len(after) {
			continue
		}
		if pack != nil && parsed == nil {
			parsed = pack.Parse(file, after)
		}
		if parsed == nil || delta.Import(parsed, parsed.Root.At(at)) == nil || slices.ContainsFunc(word.FindAllString(line, -1), func(w string) bool { return !strings.Contains(want, w) }) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

var word = regexp.MustCompile(`\w+`)

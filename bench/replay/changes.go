package main

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/lang/delta"
)

// The rule for commits: the newest whose subject speaks of such a change, that
// edit at most maxFiles files, whose declarations bear the subject out, that pass
// the command before and after, and that fail it with only the declarations changed.
var subject = regexp.MustCompile(`(?i)\b(renam|mov(e|ed|es|ing)\b|signature|param(eter)?s?\b|arguments?\b|(new|better|` +
	`changed?|changing) names?\b)`)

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
	whole, half := map[string][]byte{}, map[string][]byte{}
	var gone, fresh []delta.Symbol
	for _, file := range files {
		old, pack := c.at(commit+"^", file), all.Packs.For(file)
		if whole[file] = c.at(commit, file); pack == nil {
			continue
		}
		a, b := pack.Parse(file, old), pack.Parse(file, whole[file])
		was, is := declared(a, b), declared(b, a)
		part := declarations(a, b, was, is)
		if pack.Parse(file, part).Root.Errors() > max(a.Root.Errors(), b.Root.Errors()) || openIfs(part) != openIfs(old) {
			return false // the hunks cannot be parted there
		}
		if gone, fresh = append(gone, was...), append(fresh, is...); !source.Same(part, whole[file]) {
			half[file] = part
		}
	}
	if len(half) == 0 || len(gone) == 0 || slices.ContainsFunc(gone, func(s delta.Symbol) bool { return !succeeded(s, fresh) }) {
		return false
	}
	c.checkOut(commit + "^")
	if !c.passes(command) {
		return false
	}
	if c.write(whole); !c.passes(command) {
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
	var result app.Result
	_ = json.Unmarshal(out, &result) // an empty one is reported as left
	if result.Success && !result.Applied {
		report(commit, "guess", title)
		return true
	}
	if !green || !c.passes(command) {
		report(commit, "left", title+" | "+result.StopReason+": "+result.Cause)
		return true
	}
	for _, file := range before.Files() {
		if _, ok := whole[file]; !ok {
			whole[file] = before.Read(file)
		}
		if other := differs(before.Read(file), c.disk().Read(file), whole[file]); other != "" {
			report(commit, "differs", title+" | "+string(*result.Confidence)+" "+file+": "+other)
			return true
		}
	}
	report(commit, "same", title)
	return true
}

func openIfs(src []byte) int {
	return len(opensIf.FindAll(src, -1)) - len(closesIf.FindAll(src, -1))
}

var opensIf, closesIf = regexp.MustCompile(`(?m)^\s*#\s*if`), regexp.MustCompile(`(?m)^\s*#\s*endif`)

// succeeded reports whether a declaration that is gone is there again: under its
// name, or under another with three quarters of its tokens. If not, the commit is a redesign.
func succeeded(old delta.Symbol, fresh []delta.Symbol) bool {
	return slices.ContainsFunc(fresh, func(s delta.Symbol) bool {
		was, is := old.Node.Tokens(), s.Node.Tokens()
		kept := slices.DeleteFunc(slices.Clone(was), func(t string) bool { return t != old.Name && !slices.Contains(is, t) })
		return s.Name == old.Name || s.Node.Kind == old.Node.Kind && 4*len(kept) >= 3*max(len(was), len(is))
	})
}

// declarations returns a file with only those hunks of a change that touch some
// declarations, anywhere in their bodies. A file that is new or gone is taken as it is.
func declarations(a, b *lang.File, was, is []delta.Symbol) []byte {
	file, old, now := a.Path, a.Src, b.Src
	if old == nil || now == nil {
		return now
	}
	var kept patch.Patch
	shift := 0
	for _, h := range (patch.Change{File: file, Old: old, New: now}).Edits() {
		start := h.Start + shift
		shift += len(h.Text) - (h.End - h.Start)
		touches := func(symbols []delta.Symbol, from, to int) bool {
			return slices.ContainsFunc(symbols, func(s delta.Symbol) bool { return s.Node.Start < to && from < s.Node.End })
		}
		if touches(was, h.Start, h.End) || touches(is, start, start+len(h.Text)) || addsImports(a, h) {
			kept = append(kept, h)
		}
	}
	part, err := kept.Apply(file, old)
	check(err)
	return part
}

// addsImports reports whether a hunk does nothing else. It belongs with the new declarations, which may need them.
func addsImports(f *lang.File, h patch.Edit) bool {
	return h.End == h.Start && importLines.MatchString(h.Text) && !f.Pack.IsTest(f.Path)
}

var importLines = regexp.MustCompile(`^(\s*(import .*|from \S+ import .*|use .*;|#include .*|(\w+ )?"[\w./-]+")?\n)+$`)

// declared returns one file's declarations that the other lacks, or has with other parameters.
func declared(f, other *lang.File) (symbols []delta.Symbol) {
	key := func(s delta.Symbol) string {
		return s.Owner + " " + s.Name + " " + strings.Join(lang.ParamList(s.Node).Tokens(), "")
	}
	known := map[string]bool{}
	for _, s := range delta.Symbols(other) {
		known[key(s)] = true
	}
	for _, s := range delta.Symbols(f) {
		if !s.Local && !known[key(s)] {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

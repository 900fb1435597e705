package objection

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/delta"
)

func (c *Case) lacksName() bool {
	kinds := []diag.Kind{diag.Undefined, diag.Member, diag.Export, diag.Module, diag.Link}
	return c.Failure.Name != "" && slices.Contains(kinds, c.Failure.Kind)
}

// renames returns the other name, if the edit puts it for the name that the failure misses, or that name for it.
func (c *Case) renames(e edit) (other string, ok bool) {
	unknown := c.Failure.Name
	old, now := e.operands(e.removed), e.operands(e.added)
	for i := range min(len(old), len(now)) {
		switch {
		case len(old) != len(now) || old[i] == now[i]:
		case old[i] == unknown:
			return now[i], true
		case now[i] == unknown:
			return old[i], true
		}
	}
	return "", false
}

// realWords objects to taking a name for a slip that no fingers make.
func realWords(c *Case, e edit) string {
	other, ok := c.renames(e)
	if !ok {
		return ""
	}
	if verdict := c.Packs.Typo(c.Before, e.file.Path, c.Failure.Name, other); verdict.Has(evidence.RealWords) {
		return verdict.Against[0].Text
	}
	return ""
}

// testFirst objects to bending a new test and the project's names to each other.
func testFirst(c *Case, e edit) string {
	if other, ok := c.renames(e); !ok || !c.declares(other) {
		return ""
	}
	d := c.Failure
	return fmt.Sprintf("The test at %s:%d is new, so %s may be code that is not written yet.", d.File, d.Line, d.Name)
}

// inNewTest reports whether the failure is on a line of a test that came with the user's present work or last commit.
func (c *Case) inNewTest() bool {
	at := c.Failure.Place
	if pack := c.Packs.For(at.File); pack == nil || !pack.IsTest(at.File) && pack.Tests.InSource == nil {
		return false
	}
	for earlier := range c.Work.Earlier(nil) {
		if !HasLine(earlier, c.Before, at) {
			f := c.Packs.Parse(c.Before, at.File)
			return f != nil && inTest(f, source.Offset(f.Src, at.Line, at.Column))
		}
	}
	return false
}

// HasLine reports whether an earlier version has a line of the present one, anywhere in its file.
func HasLine(earlier, now *source.Project, at diag.Place) bool {
	src := now.Read(at.File)
	start, end := source.Line(src, at.Line)
	old := earlier.Read(at.File)
	return old != nil && bytes.Contains(old, bytes.TrimSpace(src[start:end]))
}

// declares reports whether a name belongs to the code under test, and not to the tests or a library.
func (c *Case) declares(name string) bool {
	return slices.ContainsFunc(c.Before.Files(), func(file string) bool {
		pack := c.Packs.For(file)
		if pack == nil || pack.IsTest(file) || !bytes.Contains(c.Before.Read(file), []byte(name)) {
			return false
		}
		f := c.Packs.Parse(c.Before, file)
		return slices.ContainsFunc(delta.Symbols(f), func(s delta.Symbol) bool {
			return s.Name == name && !s.Local && !inTest(f, s.At.Start)
		})
	})
}

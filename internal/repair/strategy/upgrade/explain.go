package upgrade

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxExplained is how many errors are looked up in the libraries.
const maxExplained = 20

// Explain returns each use that the errors of a run are about, with what the library says of it, and the upgrades to which they belong.
func (c *Case) Explain(ctx context.Context, p *strategy.Problem) (notes []diag.Note, involved []*Upgrade) {
	add := func(file string, line int, message string) {
		if file != "" && !slices.ContainsFunc(notes, func(n diag.Note) bool { return n.File == file && n.Line == line }) {
			notes = append(notes, diag.Note{File: file, Line: line, Message: message})
		}
	}
	for i, d := range p.Report.Diagnostics {
		var names []*lost
		if i < maxExplained {
			names = c.lostAt(ctx, p, d)
		}
		if len(names) == 0 {
			add(d.File, d.Line, d.Message)
			continue
		}
		l := names[0]
		if slices.Contains(c.Upgrades, l.from) && !slices.Contains(involved, l.from) {
			involved = append(involved, l.from)
		}
		said := strings.TrimSpace(strings.TrimRight(d.Message, ". ") + ". " + l.account())
		add(d.File, d.Line, said)
		for _, u := range l.uses() {
			if l.name == l.site.Error.Name || hasWord(d.Message, l.name) {
				add(u.Path, u.at.Line(), said)
			}
		}
	}
	return notes, involved
}

// Notes returns what the installed package that an error is about says around the error's name, or "".
func Notes(ctx context.Context, s *lang.ErrorSite) string {
	if s.Named() == nil {
		return ""
	}
	c := &Case{}
	return c.libraries(ctx, s.Site, c.owner(ctx, s, s.Named())).now.passages(s.Pack, s.Error.Name)
}

var blanks = regexp.MustCompile(`[\s*/#]*\s[\s*/#]*`)

func oneLine(text string) string {
	return fmt.Sprintf("%.300s", strings.TrimSpace(blanks.ReplaceAllString(text, " ")))
}

// account tells what the two versions say of a name: in words, or else by their declarations.
func (l *lost) account() (text string) {
	u := l.c.libraries(l.ctx, l.Site, l.from)
	lines := strings.Split(l.c.warningsAt(l.site)+u.now.passages(u.Pack, l.name)+u.old.passages(u.Pack, l.name), "\n")
	if at := slices.IndexFunc(lines, func(line string) bool { return hasWord(line, l.name) && saysGone.MatchString(line) }); at >= 0 {
		text = fmt.Sprintf("%s says: %q ", u.To.Name, oneLine(lines[at]))
	}
	switch was, is := heading(u.old, u.Pack, l.name), heading(u.now, u.Pack, l.name); {
	case was == "" || was == is:
	case is == "":
		text += fmt.Sprintf("%s had `%s`, and %s has no such name.", u.From.Version, was, u.To.Version)
	default:
		text += fmt.Sprintf("%s had `%s`, and %s has `%s`.", u.From.Version, was, u.To.Version, is)
	}
	return text
}

// heading returns the first declaration of a name without its body, or "".
func heading(lib library, pack *lang.Pack, name string) string {
	found := lib.declarations(pack, name)
	if len(found) == 0 {
		return ""
	}
	n := found[0].Node
	text, _, _ := strings.Cut(n.Text(), "\n")
	if body := n.Child("body"); body != nil {
		text = n.Text()[:body.Start-n.Start]
	}
	return oneLine(text)
}

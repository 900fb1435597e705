package change

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/merge"
	"github.com/darn/darn/internal/repair/strategy"
)

// conflicts merges the files in conflict whose sides are independent, and hands over the others.
func conflicts(_ context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	var files []string
	if p.Work != nil {
		files = slices.Clone(p.Work.Unmerged())
	}
	for _, d := range p.Report.Diagnostics {
		files = append(files, d.File)
	}
	slices.Sort(files)
	var merged []patch.Change
	var left []diag.Note
	for _, file := range slices.Compact(files) {
		src := p.Project.Read(file)
		found := merge.Conflicts(src)
		if found == nil {
			continue
		}
		if text, err := mergeFile(p, file); err == nil {
			merged = append(merged, patch.Change{File: file, Old: src, New: text})
		} else {
			line, _ := source.Position(src, found[0].Start)
			left = append(left, diag.Note{File: file, Line: line, Message: fmt.Sprintf("A conflict: %v.", err)})
		}
	}
	if merged != nil {
		why := "The two sides of the conflict in " + listed(merged) + " are independent, so both are kept."
		candidates = append(candidates, strategy.Candidate{Patch: patch.From(merged), Why: why,
			Evidence: evidence.For(evidence.UserDiff, "The two sides change different things, and both are kept."), ByTool: true})
	}
	if file := p.First().File; left != nil && (file == "" || merged != nil || merge.Conflicts(p.Project.Read(file)) != nil) {
		const why = "A merge conflict needs a person: either side alone would lose someone's work."
		candidates = append(candidates, strategy.HandOver(why, left, nil))
	}
	return candidates
}

func mergeFile(p *strategy.Problem, file string) ([]byte, error) {
	src, pack := p.Project.Read(file), p.Packs.For(file)
	for _, other := range p.Packs {
		if grammar, ok := other.Data[path.Ext(file)]; ok {
			pack = &lang.Pack{Grammars: map[string]tree.Grammar{path.Ext(file): grammar}, Kinds: other.Kinds, Roles: other.Roles}
		}
	}
	switch {
	case lang.Generated(file, src):
		return nil, errors.New("the file is generated, so merge what it is made from and run its generator")
	case pack == nil:
		return nil, errors.New("darn has no grammar for this file")
	case p.Work == nil:
		return merge.File(pack, file, src, nil)
	}
	return merge.File(pack, file, src, p.Work.Ancestor(file))
}

// listed names some files, or the first few.
func listed(changes []patch.Change) string {
	return few(patch.From(changes).Files(), ", ")
}

// few joins the first three of some texts, and counts the rest.
func few(texts []string, separator string) string {
	if len(texts) > 3 {
		texts = append(texts[:3:3], fmt.Sprintf("and %d more", len(texts)-3))
	}
	return strings.Join(texts, separator)
}

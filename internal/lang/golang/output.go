package golang

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var outputPart = lang.Output{
	Readers: []func(*lang.Transcript){readCompiler},
	Install: install,
}

var meanings = lang.Meanings{
	lang.Means(diag.Syntax, `^\w+: (syntax error|expected .*found|missing '.*before|missing ','|(string|rune|`+
		`raw string) (literal )?not terminated|newline in (string|rune)|invalid character|illegal character|`+
		`curly quotation|more than one character in rune|illegal rune|empty rune|comment not terminated|`+
		`missing import path|import path must|unknown escape|invalid digit|\w+ literal has no digits|`+
		`missing (condition|parameter)|mixed named and unnamed|expected (operand|selector|statement|declaration|type|'))`),
	lang.Means(diag.Member, `^\w+: undefined: (?P<owner>\w+)\.(?P<name>\w+)|`+
		`^\w+: \S+\.(?P<name>\w+) undefined \(type (?P<owner>.+?) has no field or method|`+
		`^\w+: unknown field (?P<name>\w+) in struct literal of type (?P<owner>[^,\n]+)`),
	lang.Means(diag.Export, `^\w+: name (?P<name>\w+) not exported by package (?P<owner>\w+)`),
	lang.Means(diag.Undefined, `^\w+: undefined: (?P<name>[\pL\d_]+)|^\w+: label (?P<name>\w+) not defined|`+
		`label not defined: (?P<name>\w+)`),
	lang.Means(diag.Unused, `^\w+: "(?P<name>[^"]+)" imported (as \w+ )?and not used|`+
		`^\w+: declared and not used: (?P<name>\w+)|^\w+: (?P<name>\w+) declared (and|but) not used`),
	lang.Means(diag.Module, `^\w+: (no required module provides package|missing go.sum entry for module providing package|`+
		`cannot find module providing package|package) (?P<name>[^\s;:]+)(;|:| is not in| \(imported)`),
	lang.Means(diag.Path, `open (?P<name>\S+): no such file or directory`),
}

func install(s lang.Site, d diag.Diagnostic) *diag.Environment {
	module, _, _ := strings.Cut(d.Name, "/")
	if !strings.Contains(module, ".") || strings.HasPrefix(d.Name, modulePath(s.Project, d.File)+"/") {
		return nil
	}
	return lang.NotInstalled(d.Name, "go get "+d.Name)
}

// modulePath returns the path of the module that holds a file.
func modulePath(project *source.Project, file string) string {
	return modfile.ModulePath(project.Read(path.Join(project.Above(file, "go.mod"), "go.mod")))
}

var (
	compilerLine = regexp.MustCompile(`^(?:vet: )?(\S.*?\.go):(\d+):(\d+): (.*)`)
	// golangci-lint and staticcheck end a finding with the name of its check.
	linterLine  = regexp.MustCompile(`^(\S.*?\.go):(\d+)(?::(\d+))?: (.*) \(([a-z]\w+|[A-Z]+\d{4})\)$`)
	diffLine    = regexp.MustCompile(`^diff (?:-u )?\S+\.go\.orig (\S+\.go)$`)
	staleModule = regexp.MustCompile(`^go: (updates to go.mod needed|go.mod requires go >= \S+|inconsistent vendoring)`)
	noDownload  = regexp.MustCompile(`(?:/pkg/mod/\S*|could not create module cache: .*): (?:permission denied|read-only file system)`)
)

func readCompiler(t *lang.Transcript) {
	linted := map[int]bool{}
	t.Each(linterLine, func(i int, m []string) {
		if linted[i] = isLinted(t, m[5]); linted[i] {
			d := diag.Diagnostic{Place: lang.At(m[1], m[2], m[3]), Tool: "lint", Kind: diag.Lint, Type: m[5], Code: m[5], Message: m[4]}
			t.Add(lang.Finding{Diagnostic: d, At: i}, nil)
		}
	})
	t.Each(diffLine, func(i int, m []string) { t.Unformatted(i, "gofmt", lang.At(m[1], "", "")) })
	t.Each(compilerLine, func(i int, m []string) {
		if linted[i] {
			return
		}
		d := diag.Diagnostic{
			Place: lang.At(m[1], m[2], m[3]), Tool: "go", Kind: diag.Type, Type: "CompileError",
			Message: strings.TrimSuffix(m[4], " (typecheck)"), Detail: t.Detail(i, lang.Indented),
		}
		t.Add(lang.Finding{Diagnostic: d, At: i}, meanings)
	})
	t.Each(noDownload, func(int, []string) {
		t.Fault = &diag.Environment{
			Cause: "A module has not been downloaded, and Go's cache cannot be written from the scratch view.", Cure: "go mod download",
		}
	})
	t.Each(staleModule, func(_ int, m []string) {
		t.Fault = &diag.Environment{Cause: "Go says: " + m[1] + ".", Cure: "go mod tidy"}
		if strings.Contains(m[1], "vendor") {
			t.Fault.Cure = "go mod vendor"
		}
	})
}

// isLinted reports whether a word in brackets names a linter's check. The compiler's messages may end so too.
func isLinted(t *lang.Transcript, word string) bool {
	return word != "typecheck" && (word[0] < 'a' || !slices.Contains([]string{"type", "constant", "variable", "value", "untyped"}, word) &&
		!slices.ContainsFunc(t.Lines[:min(len(t.Lines), 50)], func(line string) bool { return strings.HasPrefix(line, "# ") }))
}

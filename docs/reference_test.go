// Package docs has the tests that keep the manual true to the code.
package docs

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/server/ops"
	"github.com/darn/darn/internal/testkit"
)

// inspect visits the code of one of the internal packages.
func inspect(t *testing.T, dir string, visit func(ast.Node)) {
	paths, _ := filepath.Glob("../internal/" + dir + "/*.go")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if !strings.HasSuffix(path, "_test.go") {
				visit(node)
			}
		}
	}
}

func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "<", "&lt;").Replace(strings.Join(strings.Fields(text), " "))
}

func TestTheReferenceOfRefusalsIsCurrent(t *testing.T) {
	page := testkit.Page("Refusal codes")
	page.WriteString("\n[The gate](gate.md) gives these. [`darn verify`](verify.md) makes a note of most, unless an experiment shows a cheat." +
		"\n\n| Code | Refused | Welcome |\n| --- | --- | --- |\n")
	inspect(t, "repair/gate", func(node ast.Node) {
		if constant, ok := node.(*ast.ValueSpec); ok && constant.Type != nil && types.ExprString(constant.Type) == "refusal" {
			refused, welcome, _ := strings.Cut(constant.Doc.Text(), "Welcome:")
			fmt.Fprintf(page, "| `%s` | %s | %s |\n", strings.Trim(types.ExprString(constant.Values[0]), `"`), cell(refused), cell(welcome))
		}
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) > 2 && strings.Contains(types.ExprString(call.Fun), "refuse") {
			if literal, ok := call.Args[1].(*ast.BasicLit); ok {
				t.Errorf("the code %s is not one of codes.go", literal.Value)
			}
		}
	})
	testkit.Generated(t, "./refusals.md", page.String())
}

func TestTheReferenceOfRulesIsCurrent(t *testing.T) {
	page := testkit.Page("Rules of repair")
	page.WriteString(strings.ReplaceAll(aboutRules, "'", "`"))
	for _, set := range app.Rules() {
		fmt.Fprintf(page, "\n## %s\n\n| Rule | What it does |\n| --- | --- |\n", strings.TrimSuffix(set.Strategy+": "+set.Language, ": "))
		for _, rule := range set.Rules {
			if !ruleName.MatchString(rule.Name) || rule.Doc == "" {
				t.Errorf("the rule %q needs a name in lower case with hyphens, and a Doc", rule.Name)
			}
			fmt.Fprintf(page, "| `%s` | %s |\n", rule.Name, cell(rule.Doc))
		}
	}
	testkit.Generated(t, "./rules.md", page.String())
}

var ruleName = regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`)

const aboutRules = `
Each patch of a [strategy](fix.md#strategies) comes from a rule. The terminal shows 'strategy/rule', and JSON has 'fixes[].rule'.
A name that stands under several languages is one rule. To turn rules off:

| Where | How |
| --- | --- |
| Command line | '--disable-rule convert --disable-rule null-access' |
| 'darn.toml' or 'config.toml' | 'disable-rule = ["convert", "null-access"]' |
| Go | 'Options.DisabledRules' |
| Server and MCP | '"disable_rules": ["convert"]', in addition to the settings |
`

func TestTheReferenceOfOperationsIsCurrent(t *testing.T) {
	page := testkit.Page("Routes and tools")
	page.WriteString("\n[The server](server.md) has each route's arguments and reply at `/openapi.json`. Long work waits in the queue.\n\n| Route | MCP tool | Long | What it does |\n| --- | --- | --- | --- |\n")
	for _, op := range ops.Table {
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", op.Route, map[bool]string{true: "`" + op.Name + "`"}[op.Tool],
			map[bool]string{true: "yes"}[op.Long], cell(op.About))
	}
	testkit.Generated(t, "./routes.md", page.String())
}

func TestTheArchitectureNamesEachFolderAndNoOther(t *testing.T) {
	_, table, _ := strings.Cut(testkit.Read(t, "..", "ARCHITECTURE.md"), "| --- | --- | --- |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	var named []string
	layer := ""
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.NewReplacer("`", "", " ", "").Replace(row), "|")
		layer = cmp.Or(cells[1], layer)
		for name := range strings.SplitSeq(cells[2], ",") {
			named = append(named, filepath.Join("../internal", layer, name))
		}
	}
	files, _ := filepath.Glob("../internal/*/*/*.go")
	folders := []string{"../internal/app"}
	for _, file := range files {
		folders = append(folders, filepath.Dir(file))
	}
	slices.Sort(named)
	slices.Sort(folders)
	if folders = slices.Compact(folders); !slices.Equal(named, folders) {
		t.Errorf("the page has\n%q\nand the folders are\n%q", named, folders)
	}
}

var (
	link      = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestEachLinkLeadsSomewhere(t *testing.T) {
	here, _ := filepath.Glob("*.md")
	above, _ := filepath.Glob("../*.md")
	for _, page := range append(here, above...) {
		for _, m := range link.FindAllStringSubmatch(testkit.Read(t, ".", page), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(m[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil || m[2] != "" &&
				!slices.ContainsFunc(heading.FindAllStringSubmatch(testkit.Read(t, ".", target), -1), func(h []string) bool {
					return m[2] == strings.ReplaceAll(notAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
				}) {
				t.Errorf("%s: %s", page, m[0])
			}
		}
	}
}

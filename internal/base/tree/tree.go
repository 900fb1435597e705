// Package tree parses source into syntax trees. It alone imports tree-sitter,
// whose grammars give structure but no verdict: they reject some new syntax
// and accept some broken code.
package tree

import (
	"context"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// A Grammar names the syntax of one language.
type Grammar string

// The grammars.
const (
	C          Grammar = "c"
	CPP        Grammar = "cpp"
	Go         Grammar = "go"
	Java       Grammar = "java"
	JavaScript Grammar = "javascript"
	Python     Grammar = "python"
	Rust       Grammar = "rust"
	TSX        Grammar = "tsx"
	TypeScript Grammar = "typescript"
)

var languages = map[Grammar]func() *sitter.Language{
	C: c.GetLanguage, CPP: cpp.GetLanguage, Go: golang.GetLanguage, Java: java.GetLanguage,
	JavaScript: javascript.GetLanguage, Python: python.GetLanguage, Rust: rust.GetLanguage,
	TSX: tsx.GetLanguage, TypeScript: typescript.GetLanguage,
}

// parseLimit is the time, in microseconds, after which a parse is given up.
const parseLimit = 5_000_000

// Parse returns the root of src's tree. Broken source gives a tree with error
// nodes, and source that cannot be parsed in five seconds gives only one.
func Parse(g Grammar, src []byte) *Node { return ParseContext(context.Background(), g, src) }

// ParseContext is Parse that also gives up when a context ends.
func ParseContext(ctx context.Context, g Grammar, src []byte) *Node {
	if ctx.Err() == nil {
		if root := lookUp(g, src); root != nil {
			return root
		}
	}
	root := &Node{Kind: "ERROR", Named: true, End: len(src), last: 1}
	root.file = &file{src: string(src), nodes: []*Node{root}, errors: []int{0}}
	withTree(ctx, g, src, func(top *sitter.Node) {
		c := converter{file: &file{src: root.file.src}, cursor: sitter.NewTreeCursor(top), symbols: map[sitter.Symbol]Node{}}
		defer c.cursor.Close()
		if whole := c.convert(ctx, nil); ctx.Err() == nil {
			root = whole
			share(g, root)
		}
	})
	return root
}

// Parses reports whether the grammar accepts src. It is quicker than Parse.
func Parses(g Grammar, src []byte) (ok bool) {
	withTree(context.Background(), g, src, func(top *sitter.Node) { ok = !top.HasError() })
	return ok
}

func withTree(ctx context.Context, g Grammar, src []byte, use func(top *sitter.Node)) {
	if ctx.Err() != nil {
		return
	}
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(languages[g]())
	parser.SetOperationLimit(parseLimit)
	if parsed, err := parser.ParseCtx(ctx, nil, src); err == nil {
		defer parsed.Close()
		use(parsed.RootNode())
	}
}

// A converter copies a tree into Go's memory. Each call into C is slow, so it
// asks only once what a symbol stands for.
type converter struct {
	*file
	cursor  *sitter.TreeCursor
	symbols map[sitter.Symbol]Node
}

func (c *converter) convert(ctx context.Context, parent *Node) *Node {
	from := c.cursor.CurrentNode()
	symbol := from.Symbol()
	n, known := c.symbols[symbol]
	if !known {
		n = Node{Kind: from.Type(), Named: from.IsNamed(), file: c.file}
		c.symbols[symbol] = n
	}
	n.Field, n.Parent, n.first = c.cursor.CurrentFieldName(), parent, len(c.nodes)
	n.Start, n.End = int(from.StartByte()), int(from.EndByte())
	if n.Kind == "ERROR" || n.Start == n.End && from.IsMissing() {
		c.errors = append(c.errors, n.first)
	}
	if c.nodes = append(c.nodes, &n); c.cursor.GoToFirstChild() {
		for more := true; more && ctx.Err() == nil; more = c.cursor.GoToNextSibling() {
			n.Children = append(n.Children, c.convert(ctx, &n))
		}
		c.cursor.GoToParent()
	}
	n.last = len(c.nodes)
	return &n
}

// Errors returns the offsets at which the grammar gives up on src, or makes
// something up. It is quicker than Parse.
func Errors(g Grammar, src []byte) []int {
	at := []int{0}
	withTree(context.Background(), g, src, func(top *sitter.Node) { at = errorsUnder(top, nil) })
	return at
}

func errorsUnder(n *sitter.Node, at []int) []int {
	if !n.HasError() {
		return at
	}
	found := len(at)
	if !n.IsError() {
		for i := range int(n.ChildCount()) {
			at = errorsUnder(n.Child(i), at)
		}
	}
	if len(at) == found {
		at = append(at, int(n.StartByte()))
	}
	return at
}

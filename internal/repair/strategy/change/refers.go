package change

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
)

// A target is a symbol whose uses are sought. Scopes and written types settle most, also in code that is untyped or that
// no build includes. The checker is asked about the rest.
type target struct {
	delta.Symbol
	name string // as the uses spell it
	// family holds its owner and the types that derive from that.
	family []string
	// unique is true if the project declares nothing else of that name.
	unique bool
	// loose is true if no compiler will point out the uses, and the name is telling enough by itself.
	loose bool
	// modules holds the words by which an import may name its home.
	modules []string
	files   []*lang.File // those that have the name
	// checked returns the uses that the language's checker knows in a file.
	checked func(*lang.File) []*tree.Node
}

// target prepares the search for a symbol under a name. old is how it used to be declared.
func (f *follower) target(s delta.Symbol, name string, old delta.Symbol) target {
	t := target{Symbol: s, name: name, unique: true, files: f.mentioning(s.File.Pack, name)}
	traced := map[*lang.File][]*tree.Node{}
	t.checked = func(file *lang.File) []*tree.Node {
		if _, ok := traced[file]; !ok && f.First().Stage() != diag.StageParse && f.First().Kind != diag.Lint &&
			f.First().Kind != diag.Unknown {
			traced[file] = f.Trace(f.References(f.ctx, f.Site, old), file, old.Name, name)
		}
		return traced[file]
	}
	for _, file := range []string{s.File.Path, old.File.Path} {
		t.modules = append(t.modules, strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Base(path.Dir(file)))
	}
	if s.IsMember() {
		t.family = f.family(s)
	}
	for _, file := range t.files {
		for _, other := range delta.Symbols(file) {
			itself := slices.Contains(t.family, other.Owner) || other.Owner == s.Owner &&
				(file.Path == s.File.Path || other.IsForward() || s.IsForward())
			if other.Name == name && !other.Local && other.IsMember() == s.IsMember() && !itself {
				t.unique = false
			}
		}
		for key := range file.Root.All(role.Pair) {
			t.unique = t.unique && (!s.IsMember() || key.Child("key").Text() != name)
		}
	}
	isFromTypeChecker := func(d diag.Diagnostic) bool { return d.Tool != "" && d.Tool == s.File.Pack.Follow.TypeChecker }
	checked := !s.File.Pack.Names.Dynamic || slices.ContainsFunc(f.Report.Diagnostics, isFromTypeChecker) ||
		len(f.Packs.Builds(f.Project, f.Changes, true)) > 0
	t.loose = t.unique && !checked && !slices.Contains(s.File.Pack.Names.Members, name) && (len(delta.Words(name)) > 1 || name[0] == '_')
	return t
}

// family returns a member's owner, and each type whose heading names one of the family.
func (f *follower) family(s delta.Symbol) []string {
	family := []string{s.Owner}
	for i := 0; i < len(family) && s.Owner != "?"; i++ {
		for _, file := range f.mentioning(s.File.Pack, family[i]) {
			for class := range file.Root.All(file.Pack.Kinds.Class...) {
				if body := class.Child("body"); body != nil && hasWord(heading(class, body), family[i]) &&
					!slices.Contains(family, lang.NameOf(class)) {
					family = append(family, lang.NameOf(class))
				}
			}
		}
	}
	return family
}

var typeArguments = regexp.MustCompile(`<[^<>]*>|\[[^\[\]]*\]`)

func heading(class, body *tree.Node) string {
	return typeArguments.ReplaceAllString(class.Text()[:body.Start-class.Start], "")
}

// refers reports whether a name in a file surely stands for the target.
func (t target) refers(file *lang.File, n *tree.Node) bool {
	return t.plainlyRefers(file, n) || t.IsMember() && (lang.Qualifier(n) != nil || isLabel(n) || n.Is(role.Shorthand)) &&
		slices.Contains(t.checked(file), n)
}

// isWithin reports whether a node lies in the function that a local symbol has as its owner, or in one nested in that.
func isWithin(file *lang.File, n *tree.Node, owner string) bool {
	return delta.ScopeOf(file, n) == owner || file.Function(n) != nil && isWithin(file, file.Function(n).Parent, owner)
}

func (t target) plainlyRefers(file *lang.File, n *tree.Node) bool {
	qualifier, declared := lang.Qualifier(n), file.Declared(t.name, n)
	switch {
	case n.Field == "alias":
		return false
	case t.Local:
		return file.Path == t.File.Path && isWithin(file, n, t.Owner) && qualifier == nil &&
			!isLabel(n) && file.Function(declared.Name) == nil
	case t.IsMember():
		return t.refersToMember(file, n)
	case delta.Import(file, n) != nil:
		return t.isLedToBy(delta.Import(file, n), n)
	case qualifier != nil && delta.IsExports(qualifier.Text()), n.Field == "key" && n.Parent.Child("value").Text() == t.name && exported(n):
		return file.Path == t.File.Path
	case qualifier != nil:
		return t.namesHome(file, qualifier)
	case isLabel(n) || file.Function(declared.Name) != nil && declared.Name != n && declared.Scope != file.Root &&
		delta.Import(file, declared.Name) == nil:
		return false
	}
	if statement, at := importing(file, t.name); statement != nil {
		return at.Field != "alias" && t.isLedToBy(statement, at)
	}
	if declared.Name != nil {
		// What is left of a prototype and its definition follows the other.
		fixer := !file.Pack.Names.Dynamic && (file.Path == t.File.Path || t.unique && !strings.HasPrefix(declared.By.Text(), "static"))
		return declared.Scope == file.Root && (fixer || file.Path == t.File.Path && t.Name == t.name)
	}
	return file.Path == t.File.Path || t.unique && file.Pack.Follow.Sees(file, t.File.Path)
}

// isLabel reports whether a name is that of a field or an argument, and so no variable.
func isLabel(n *tree.Node) bool {
	if pair := n.Up().Up(); pair.Is(role.KeyedElement) && n.Parent == pair.Part(0) {
		return !pair.Up().Up().Child("type").Is(role.Container)
	}
	return n.Is(role.FieldName) || n.Field == "name" && n.Parent.Is(role.NamedArgument)
}

func exported(n *tree.Node) bool {
	return delta.IsExports(n.Enclosing(role.Table).Up().Child("left").Text())
}

// importing returns the import by which a file knows a name, and the name in it.
func importing(file *lang.File, name string) (statement, at *tree.Node) {
	for _, n := range file.Uses(name, file.Root) {
		if statement := delta.Import(file, n); statement != nil && !statement.Is(role.Export) &&
			!n.Sibling(1).Is("as") && !n.Up().Sibling(1).Is("as") {
			return statement, n
		}
	}
	return nil, nil
}

var (
	relative   = regexp.MustCompile(`["'](\.|[@~]/)|^from \.|\b(crate|super|self)::`)
	moduleWord = regexp.MustCompile(`[\w-]+`)
)

// isLedToBy reports whether an import takes a name from the target's module, or
// from another of the project's own that can only have it from there.
func (t target) isLedToBy(statement, name *tree.Node) bool {
	text := cmp.Or(statement.Child("module_name", "source", "value"), statement).Text()
	if statement.Child("module_name").Contains(name) {
		return false
	}
	words := moduleWord.FindAllString(text, -1)
	if slices.ContainsFunc(t.modules, func(module string) bool { return slices.Contains(words, module) }) &&
		(t.unique || slices.Contains(words, t.modules[0]) || slices.Contains(words, t.modules[2])) {
		return true
	}
	return t.unique && (relative.MatchString(statement.Text()) ||
		len(words) > 0 && slices.Contains(strings.Split(t.File.Path, "/"), words[0]))
}

// namesHome reports whether a qualifier stands for the target's module.
func (t target) namesHome(file *lang.File, qualifier *tree.Node) bool {
	if strings.HasPrefix(qualifier.Text(), "require(") {
		return t.isLedToBy(qualifier, nil)
	}
	words := moduleWord.FindAllString(qualifier.Text(), -1)
	if len(words) == 0 || strings.ContainsAny(qualifier.Text(), "([") {
		return false
	}
	if d := file.Declared(words[0], qualifier); d.Name != nil && delta.Import(file, d.Name) == nil && !d.By.Is(role.InnerModule) {
		return false
	} else if d.Name != nil && len(words) == 1 && !d.By.Is(role.InnerModule) {
		statement := cmp.Or(d.Name.Enclosing(role.ImportOfModule), delta.Import(file, d.Name))
		whole := !statement.Is(role.ImportOfName) && !d.By.Is(role.ImportOfName)
		return whole && t.isLedToBy(statement, nil) || slices.Contains(t.modules, words[0])
	}
	last := words[len(words)-1]
	return slices.Contains(t.modules, last) ||
		t.unique && (last == t.File.Root.First(role.Package).Part(0).Text() || last == "super" || last == "crate")
}

func (t target) refersToMember(file *lang.File, n *tree.Node) bool {
	within := slices.Contains(t.family, delta.OwnerOf(file, n))
	receiver := lang.Qualifier(n)
	switch text := receiver.Text(); {
	case receiver == nil && isLabel(n) && n.Field != "name" || n.Parent.Is(role.NamedArgument) && n.Field == "name":
		built := n.Enclosing(role.Construction)
		return file.Declared(t.name, n).Name == n && within || slices.Contains(t.family, built.Child("function", "type", "name").Text())
	case receiver == nil:
		d := file.Declared(t.name, n)
		isMember := d.Name == nil || !d.Scope.Is(file.Pack.Kinds.Function...)
		return within && isMember && (d.Name == n || file.Pack.Follow.Implicit && !n.Is(role.TypeName) ||
			d.Name == nil && file.Function(n) == nil && file.Pack.Follow.InClassBody)
	case slices.Contains([]string{"self", "this", "cls", "Self", "super", "super()"}, text):
		return within || t.loose
	}
	written := typeOf(file, receiver)
	if slices.ContainsFunc(t.family, func(owner string) bool { return hasWord(written, owner) }) && !typeArguments.MatchString(written) {
		return true
	}
	return t.loose && !t.isForeign(file, receiver)
}

// typeOf returns the text that tells an expression's type: the type as written, or what makes the value.
func typeOf(file *lang.File, n *tree.Node) string {
	if n.Is(file.Pack.Kinds.Identifier...) {
		d := file.Declared(n.Text(), n)
		value := file.Value(n)
		switch {
		case d.Name == nil || d.By.Is(file.Pack.Kinds.Class...) || delta.Import(file, d.Name) != nil:
			return n.Text()
		case d.Type() != "" && d.Type() != "var" && d.Type() != "auto":
			return d.Type()
		case d.By.Is(file.Pack.Kinds.Loop...) || d.By.Is(role.Iteration) || value == nil:
			return ""
		}
		n = value
	}
	for n.Is(role.Grouping, role.Prefixed) && len(n.Parts()) == 1 {
		n = n.Part(0)
	}
	if n.Is(role.Construction, role.New) {
		maker := n.Child("function", "constructor", "type", "name").Text()
		return maker[strings.LastIndexByte(maker, '.')+1:]
	}
	return ""
}

// isForeign reports whether a value comes straight from a library.
func (t target) isForeign(file *lang.File, receiver *tree.Node) bool {
	for range 3 {
		root := receiver.First(role.Variable)
		if root == nil {
			return false
		}
		if statement, _ := importing(file, root.Text()); statement != nil {
			return !t.isLedToBy(statement, nil)
		}
		d := file.Declared(root.Text(), root)
		if receiver = cmp.Or(d.By.Child("type"), file.Value(root)); d.Name == nil {
			return slices.Contains(file.Pack.Names.Builtins, root.Text()) && root.Text() != "self"
		}
	}
	return false
}

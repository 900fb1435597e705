// Package role names what a node of syntax is for, whatever its grammar calls it. Each pack says which of its nodes
// play a role. In a file that it has parsed, a role can be given wherever a kind can, as in n.Is(role.Pair).
package role

// Statements and expressions.
const (
	Statement      = "@statement" // an expression that stands by itself
	Assert         = "@assert"
	With           = "@with"    // a block under a context manager
	Nothing        = "@nothing" // the null value, or a statement that does nothing
	Await          = "@await"
	Grouping       = "@grouping" // brackets, or values with commas between them
	Prefixed       = "@prefixed" // a value with a sign, or its address
	Comparison     = "@comparison"
	Update         = "@update"  // as in a += 1
	Binding        = "@binding" // an assignment that may also declare
	Arguments      = "@arguments"
	NamedArgument  = "@named-argument"
	Construction   = "@construction" // what makes an object from named fields
	New            = "@new"
	Iteration      = "@iteration" // the part of a loop that declares its variable
	MacroCall      = "@macro-call"
	MacroArguments = "@macro-arguments" // left as tokens by the grammar
	MacroBody      = "@macro-body"      // left as text by the grammar
	MacroParams    = "@macro-params"    // names without types
	Spread         = "@spread"          // an argument that stands for many
	Dot            = "@dot"             // a node of its own before a member's name
)

// Names.
const (
	Variable       = "@variable"
	FieldName      = "@field-name"
	TypeName       = "@type-name"
	QualifiedName  = "@qualified-name"  // as in A::b
	Shorthand      = "@shorthand"       // one name for both a field and a variable
	ShorthandField = "@shorthand-field" // what holds such a name
	Self           = "@self"
)

// Literals.
const (
	Text         = "@text"
	TextContent  = "@text-content" // without its quotes
	List         = "@list"
	Tuple        = "@tuple"
	Table        = "@table" // what may map keys to values
	Pair         = "@pair"
	KeyedElement = "@keyed-element" // a pair whose key is a field, unless its type is a Container
	Container    = "@container"
)

// Declarations.
const (
	Definition        = "@definition" // a function with its body
	Method            = "@method"
	Constructor       = "@constructor"
	Initializer       = "@initializer" // what sets fields outside a constructor's body
	Prototype         = "@prototype"   // what may only announce a function or a variable
	Signature         = "@signature"   // a name with parameters, apart from the result type
	Requirement       = "@requirement" // a method that a type may have without naming the interface
	MemberDeclaration = "@member-declaration"
	ClassField        = "@class-field"
	Members           = "@members"
	Impl              = "@impl" // methods that are declared apart from their type
	Alias             = "@alias"
	Specifier         = "@specifier" // names a type, and declares it only with a body
	Record            = "@record"    // a type whose parameters are its fields
	EnumBody          = "@enum-body"
	Enumerator        = "@enumerator" // a case that is known outside its enum
	Declaring         = "@declaring"  // a keyword and what it declares
	Declarator        = "@declarator"
	Initialized       = "@initialized"  // a name with its value, within a declaration
	Indirection       = "@indirection"  // makes a pointer or an array of the declared type
	Naming            = "@naming"       // gives its name to the function or type in it
	PairPattern       = "@pair-pattern" // takes a key apart, and declares its value
	Modifiers         = "@modifiers"    // holds the keywords before a function
	Annotation        = "@annotation"   // what says of a variable nothing that a test checks
	Attribute         = "@attribute"    // stands before an item, beside it
	Decorator         = "@decorator"
	Decorated         = "@decorated"
	Unordered         = "@unordered" // the order of its named parts means nothing
)

// Modules.
const (
	Package        = "@package"
	Header         = "@header" // stands before the imports
	InnerModule    = "@inner-module"
	ImportFrom     = "@import-from" // may stand more than once for one module
	ImportGroup    = "@import-group"
	ImportOfModule = "@import-of-module" // one entry of an ImportGroup
	ImportOfName   = "@import-of-name"
	Export         = "@export"
	ExportOfName   = "@export-of-name"
)

package python

import (
	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
)

var outputPart = lang.Output{
	Readers: []func(*lang.Transcript){readTracebacks, readWarnings, readMypy, readPyright, readLinters, readSessions, readNoModule},
	Decode:  decodeMypy,
	Install: install,
}

// quotedName matches a name between any tool's quotes.
const quotedName = `["'\x60](?P<name>[^"'\x60 ]+)[^"'\x60]*["'\x60]`

var meanings = lang.Meanings{
	lang.Means(diag.Syntax, `^(SyntaxError|IndentationError|TabError|syntax|invalid-syntax|E999):`),
	lang.Means(diag.Undefined, `^NameError: (?:global )?name '(?P<name>[^']+)'|`+
		`^UnboundLocalError: .*? variable '(?P<name>[^']+)'|^NameError: .*free variable '(?P<name>[^']+)'`),
	lang.Means(diag.Undefined, `^(?:name-defined|F821|undefined-name|E0602|unresolved-reference|reportUndefinedVariable): .*?`+quotedName),
	// In a cycle of imports the name is not missing, only not there yet.
	lang.Means(diag.Export, `^(ImportError|AttributeError): .*partially initialized module`),
	lang.Means(diag.Crash, `^AttributeError: 'NoneType' object has no attribute '(?P<name>\w+)'`),
	lang.Means(diag.Member, `^AttributeError: (?:module |type object )?'(?P<owner>[^']+)'(?: object)? has no attribute '(?P<name>[^']+)'`),
	lang.Means(diag.Export, `^ImportError: cannot import name '(?P<name>[^']+)' from '(?P<owner>[^']+)'|`+
		`^attr-defined: Module "(?P<owner>[^"]+)" has no attribute "(?P<name>[^"]+)"`),
	lang.Means(diag.Member, `^attr-defined: "?(?P<owner>[\w.]+).*? has no attribute "(?P<name>[^"]+)"`),
	lang.Means(diag.Member, `^reportAttributeAccessIssue: Cannot access attribute `+quotedName+` for class "(?P<owner>\w+)|`+
		`^reportAttributeAccessIssue: `+quotedName+` is not a known attribute of module "(?P<owner>[^"]+)|`+
		`^(?:missing|unresolved)-attribute: .*?\x60(?P<owner>[\w.]+).* has no (?:attribute|member) `+quotedName),
	lang.Means(diag.Module, `^ModuleNotFoundError: No module named '(?P<name>[^']+)'|^import-not-found: .*named "(?P<name>[^"]+)"`),
	lang.Means(diag.Path, `^FileNotFoundError: .*directory: '(?P<name>[^']+)'`),
	lang.Means(diag.Unused, `^(?:F401|F841|unused-import|unused-variable): .*?`+quotedName),
	lang.Means(diag.Assertion, `^(AssertionError|Failed):`),
}

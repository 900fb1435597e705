package names

import "github.com/darn/darn/internal/lang"

// Rules lists the rules that this package's candidates name.
var Rules = []lang.Rule{
	{Name: "misspelled-name", Doc: "Respells an unknown name as one that exists."},
	{Name: "silent-misspelling", Doc: "Respells a name that gives a wrong answer and no error, in Python and JavaScript."},
	{Name: "joined-names", Doc: "Puts back the mark that is lost between two known names, as in `namesappend(x)`."},
	{Name: "misspelled-module", Doc: "Respells the name of a module."},
	{Name: "wrong-path", Doc: "Corrects the path of a file that is not there."},
	{Name: "missing-import", Doc: "Imports or includes an unknown name."},
	{Name: "missing-export", Doc: "Lets other files see a name that is declared."},
	{Name: "unused", Doc: "Takes out an unused import, or blanks an unused variable of a loop."},
	{Name: "undeclared-variable", Doc: "Declares an unknown variable."},
}

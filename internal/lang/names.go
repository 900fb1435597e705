package lang

import (
	"context"
	"strings"

	"github.com/darn/darn/internal/base/tree"
)

// Names is what the names strategy needs of a language. A Repair may be nil.
type Names struct {
	// Declares holds "kind.field" for each place in a tree at which a name is
	// declared. Patterns holds the kinds that may stand between it and the name.
	Declares, Patterns []string
	// FunctionScope is true if a variable is known in its whole function, and its first assignment declares it.
	FunctionScope bool
	// Dynamic is true if a misspelled name may give a wrong answer and no error.
	Dynamic bool
	// Lenient is true if even to read a member that is not there gives no error.
	Lenient bool

	Builtins []string // everyday names of the language and its library
	Members  []string // everyday fields and methods
	Modules  []string // words in the names of the library's modules
	// Namespace is the library's, if a name is missing from that until its header is included.
	Namespace string
	// Manifests holds the files that list dependencies.
	Manifests []string
	// Specifier returns the path by which an import names a file, given the text of one that leads to the path wanted.
	// It returns "" if such an import cannot name the file. It is nil where modules are not named by paths.
	Specifier func(text, wanted, file string) string
	// Foreign maps other languages' names to this one's.
	Foreign map[string]string
	// MembersOf asks the toolchain what the error's Owner has.
	MembersOf func(ctx context.Context, s *ErrorSite) []string

	// Imports lists what a file imports.
	Imports func(f *File) []Import
	// Loads returns the project's files that an import runs, or nil for a dependency's. Acts reports whether a node
	// outside any function may then change something outside its file. Both are nil where imports run no code.
	Loads func(s *ErrorSite, i Import) []string
	Acts  func(n *tree.Node) bool
	// Needs gives the language's own reason, if any, why a file needs an import that it has lost. It may be nil.
	Needs func(s *ErrorSite, lost Import) string

	// Import brings an unknown name in, from what is known without running anything.
	Import Repair
	// Installed does so by asking the toolchain.
	Installed Repair
	// Export lets other files see a name that is declared.
	Export Repair
	// Blank does away with an unused variable that the syntax asks for.
	Blank Repair
	// Declare declares an unknown variable.
	Declare Repair
}

// Homes maps each of some names to the module that has it. The first word of a
// line is a module, and the others are its names.
func Homes(lines string) map[string][]string {
	homes := map[string][]string{}
	for line := range strings.Lines(lines) {
		words := strings.Fields(line)
		for i := 1; i < len(words); i++ {
			homes[words[i]] = append(homes[words[i]], words[0])
		}
	}
	return homes
}

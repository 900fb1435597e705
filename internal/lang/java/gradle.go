package java

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

// Gradle writes JUnit's XML, which readReports reads. It writes none for a task that it need not run again,
// and a quiet build does not say so.
var gradle = &lang.TestRunner{
	Programs: []string{"gradle"},
	Call:     lang.Called(`gradlew? (.* )?(\S*:)?(test|check)`),
	Silent:   regexp.MustCompile(` (-x|--exclude-task|-m|--dry-run|-q|--quiet)( |$)`),
	NoTests:  regexp.MustCompile(`:test (UP-TO-DATE|FROM-CACHE|NO-SOURCE)`),
	Settings: regexp.MustCompile(`^(build\.gradle(\.kts)?|gradle\.properties)$`),
	Sniff:    regexp.MustCompile(`"org\.gradle\.test`),
}

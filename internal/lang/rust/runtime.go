package rust

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var runtimePart = lang.Runtime{
	Spellings:  map[string]string{"None": "null"},
	Variable:   regexp.MustCompile(`\b(?:env::var(?:_os)?|option_env!)\(\s*"(\w+)"`),
	NullError:  regexp.MustCompile("on a `None` value"),
	NullGuards: []string{"unwrap_or", "unwrap_or_default", "unwrap_or_else", "map_or", "is_some", "is_none", "is_some_and", "Some", "?"},
}

package python

import (
	"github.com/darn/darn/internal/lang"
)

var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "missing-self-parameter", Repair: missingSelfParameter, Doc: "Gives a method its `self`."},
		{Name: "misspelled-key", Repair: wrongKey, Doc: "Respells a key of a dict."},
		{Name: "misspelled-keyword", Repair: wrongKeyword, Doc: "Respells a keyword argument."},
		{Name: "called-or-not", Repair: calledOrNot, Doc: "Adds or drops the brackets of a call."},
		{Name: "convert", Repair: convert, Doc: "Converts a value of the wrong type."},
		{Name: "first-entry", Repair: firstEntry, Doc: "Starts an entry of a dict that is added to before it exists."},
		{Name: "null-access", Repair: guardNone, Doc: "Passes a `None` on."},
	},
	Self:  "self.",
	Async: true,
}

package wiring

import "github.com/darn/darn/internal/lang"

// Rules lists the rules that this package's candidates name.
var Rules = []lang.Rule{
	{Name: "web-address", Doc: "Corrects a web app's address that leads nowhere."},
	{Name: "web-element", Doc: "Makes what a script looks for agree with what an element is called."},
	{Name: "web-event", Doc: "Respells the name of a button's event."},
	{Name: "web-name", Doc: "Respells a name in a web app's markup or scripts."},
}

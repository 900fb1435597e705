package browser

// A Page is what the tab shows.
type Page struct {
	URL, Title string
	// Blank is true if it shows nothing, and Bare if only links and what every page has.
	Blank, Bare bool
	// Shape is the same for two pages that differ only in text, or in the lengths of their lists.
	Shape    string
	Controls []Control
	Login    *LoginForm
	// NotFound is the heading with which it says that there is no such page.
	NotFound string
	Junk     []Junk
}

// A Control is something that a person can use.
type Control struct {
	// Kind is "link", "click", "double", "type" or "choose".
	Kind, Selector, Label string
	// Hover names what the pointer must be over for it to show.
	Hover string
	// Place is the same for the controls of a list's rows.
	Place string
	URL   string
	// Plain is true if no script listens for a click on it, and Shared if it is part of what every page has.
	Plain, Download, Shared bool
	// Posts is true if it sends a form by POST.
	Posts bool
	// Variants holds the other values that are worth a try with it, as an Action takes them.
	Variants []string
	// Names holds its id, classes and data.
	Names []string
}

// Junk is a word such as "undefined" where data should be.
type Junk struct {
	Selector, Word, Text, Place string
	Shared                      bool
}

// Describe describes the page.
func (t *Tab) Describe() (p Page, err error) {
	err = t.ask(&p, "survey")
	return p, err
}

// Contents is the data that a page holds.
type Contents struct {
	// Text is what it shows. Held is in lower case, and also has what is hidden or in a field.
	URL, Text, Held, Headings string
	// Rows holds the items of its lists and tables, in lower case.
	Rows []string
	// Values holds those of the fields that were asked for and are there.
	Values map[string]string
	// Paged is true if it leads to more of a list, and Invalid if something is marked as an error.
	Paged, Invalid bool
}

// Read returns what the page holds.
func (t *Tab) Read(fields []Field) (c Contents, err error) {
	selectors := []string{}
	for _, f := range fields {
		selectors = append(selectors, f.Selector)
	}
	err = t.ask(&c, "contents", selectors)
	return c, err
}

// An Outline tells two pages apart without opening them.
type Outline struct {
	// Shape is the same if they differ only in their words, and Source if they do not differ at all.
	Shape, Source string
}

// Outlines fetches some of the app's pages. The outline of one that does not answer is empty.
func (t *Tab) Outlines(addresses []string) (list []Outline, err error) {
	err = t.ask(&list, "outlines", addresses)
	return list, err
}

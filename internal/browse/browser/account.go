package browser

import (
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// The variables that hold an account. Their names stand for their values in all that is shown or stored.
const (
	UserVariable     = "DARN_LOGIN_USER"
	PasswordVariable = "DARN_LOGIN_PASSWORD"
)

// An Account is what a person types to log in.
type Account struct{ User, Password string }

// A LoginForm is where that is typed.
type LoginForm struct {
	// User, Password and Submit are selectors. Submit may be "".
	User, Password, Submit string
	// Name is the same wherever the app shows this form.
	Name string
}

// LogIn sends the account with the page's own form.
func (t *Tab) LogIn(form LoginForm) (Outcome, error) {
	here, err := t.evaluate("location.href")
	if u, bad := url.Parse(here); err != nil || bad != nil || !t.rules().Own(u) {
		return Outcome{}, missing(err)
	}
	t.log.take()
	a, account := Action{Kind: "click", Selector: form.Submit, Apart: true, login: true}, t.rules().Account
	if form.Submit == "" {
		a.Kind, a.Selector = "type", form.Password
	}
	t.action.Store(&a)
	defer t.action.Store(nil)
	var left struct {
		Done  bool
		Point *point
	}
	err = t.ask(&left.Done, "logIn", object{"user": form.User, "password": form.Password}, account.User, account.Password)
	if err = errors.Join(err, t.settle(), t.ask(new(*point), "locate", a.Selector)); err == nil && left.Done {
		err = t.ask(&left, "use", a)
	}
	if err != nil || !left.Done {
		return Outcome{}, missing(err)
	}
	if err := t.press(a.Kind, left.Point); err != nil {
		return Outcome{}, err
	}
	o, err := t.outcome()
	o.Page, o.Filled, o.Writes = here, true, nil // a login changes none of the app's data
	return o, err
}

// isSecret reports whether a value can be hidden. A word that every app has for itself would only show by its absence.
func isSecret(value string) bool {
	return len(value) > 2 && !slices.Contains([]string{"admin", "user", "test", "demo", "guest", "root", "password"},
		strings.ToLower(value))
}

func (a Account) secrets() []string {
	return slices.DeleteFunc([]string{a.Password, a.User}, func(value string) bool { return !isSecret(value) })
}

// spellings returns the ways in which a value stands in an address or in JSON.
func spellings(value string) []string {
	return []string{
		value, url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(url.QueryEscape(value), "+", "%20"),
		strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value),
	}
}

// leaksIn reports whether a request has the password, or the user's name as a word.
func (a Account) leaksIn(request string) bool {
	return isSecret(a.Password) && strings.Contains(request, base64.StdEncoding.EncodeToString([]byte(a.Password))) ||
		a.Hider("")(request) != request
}

// Hider returns a function that puts the names of the variables in place of the account. It leaves a host's name whole.
func (a Account) Hider(host string) func(string) string {
	patterns := map[string]*regexp.Regexp{}
	for name, value := range map[string]string{UserVariable: a.User, PasswordVariable: a.Password} {
		if !isSecret(value) {
			continue
		}
		forms := spellings(value)
		for i := range forms {
			forms[i] = regexp.QuoteMeta(strings.ToValidUTF8(forms[i], ""))
		}
		pattern := "()(?:" + strings.Join(forms, "|") + ")()"
		if name == UserVariable {
			pattern = `(^|[^\pL\pN]|%[0-9A-F]{2})(?i:` + strings.Join(forms, "|") + `)($|[^\pL\pN])`
		}
		patterns[name] = regexp.MustCompile(pattern)
	}
	// The variables' names may hold the user's, so characters of no script stand in until the end.
	marks := map[string]string{UserVariable: "\uFDD0", PasswordVariable: "\uFDD1"}
	back := strings.NewReplacer("\uFDD0", UserVariable, "\uFDD1", PasswordVariable, "\uFDD2", "//"+host)
	return func(text string) string {
		text = strings.ReplaceAll(text, "//"+host, "\uFDD2")
		// Two of the user's names may share the mark between them.
		for _, name := range []string{PasswordVariable, UserVariable, UserVariable} {
			if pattern := patterns[name]; pattern != nil {
				text = pattern.ReplaceAllString(text, "${1}"+marks[name]+"${2}")
			}
		}
		return back.Replace(text)
	}
}

// Show puts the user's name back into an address or a selector.
func (a Account) Show(text string) string { return strings.ReplaceAll(text, UserVariable, a.User) }

package browser

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"
)

// A Login is Playwright's storage state.
type Login struct {
	Cookies []struct {
		Name, Value, Domain, Path, SameSite string
		HTTPOnly, Secure                    bool
	}
	Origins []struct {
		Origin       string
		LocalStorage []struct{ Name, Value string }
	}
	// storage is what a page had when the login was taken from it.
	storage struct{ Local, Session map[string]string }
}

// Login returns the cookies and the storage of the page.
func (t *Tab) Login() (*Login, error) {
	var cookies struct {
		Cookies []map[string]any `json:"cookies"`
	}
	login := &Login{}
	err := errors.Join(t.call("Network.getAllCookies", object{}, &cookies), t.ask(&login.storage, "storage"))
	text, _ := json.Marshal(cookies) // it has just been JSON
	return login, errors.Join(err, json.Unmarshal(text, login))
}

// takeOn sets a login's cookies, and has the next page begin with its storage.
func (t *Tab) takeOn(l *Login) (err error) {
	origin := t.rules().Origin
	if cookies := l.cookies(origin); cookies != nil {
		err = t.call("Network.setCookies", object{"cookies": cookies}, nil)
	}
	if source := l.script(origin); err == nil && source != "" {
		var added struct {
			ID string `json:"identifier"`
		}
		err = t.call("Page.addScriptToEvaluateOnNewDocument", object{"source": source}, &added)
		t.restore = added.ID
	}
	return err
}

// taken keeps later pages from getting the storage again.
func (t *Tab) taken() {
	if t.restore != "" {
		_ = t.call("Page.removeScriptToEvaluateOnNewDocument", object{"identifier": t.restore}, nil) // a tab that hangs is replaced
		t.restore = ""
	}
}

// ParseLogin reads a storage state.
func ParseLogin(text []byte) (*Login, error) {
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not saved as UTF-8")
	}
	login := &Login{}
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), login); err != nil {
		return nil, err
	}
	if login.Cookies == nil && login.Origins == nil {
		return nil, errors.New(`it has neither "cookies" nor "origins"`)
	}
	return login, nil
}

// isFor reports whether what was saved for a host is the app's. One on this machine may have another port and name each time.
func isFor(host string, origin *url.URL) bool {
	here := Rules{Origin: &url.URL{Host: "localhost"}}
	host = strings.TrimPrefix(host, ".")
	return strings.HasSuffix("."+origin.Hostname(), "."+host) || here.Local(origin) && here.Local(&url.URL{Host: host})
}

func (l *Login) cookies(origin *url.URL) (list []object) {
	if l == nil {
		return nil
	}
	for _, c := range l.Cookies {
		if isFor(c.Domain, origin) {
			cookie := object{
				"name": c.Name, "value": c.Value, "url": origin.Scheme + "://" + origin.Host,
				"path": c.Path, "httpOnly": c.HTTPOnly, "secure": c.Secure,
			}
			list = append(list, cookie)
		}
	}
	return list
}

// script returns what fills the origin's storage, or "" if there is nothing to fill it with.
func (l *Login) script(origin *url.URL) string {
	if l == nil {
		return ""
	}
	local := map[string]string{}
	maps.Copy(local, l.storage.Local)
	for _, o := range l.Origins {
		if u, err := url.Parse(o.Origin); err == nil && isFor(u.Hostname(), origin) {
			for _, item := range o.LocalStorage {
				local[item.Name] = item.Value
			}
		}
	}
	if len(local)+len(l.storage.Session) == 0 {
		return ""
	}
	text, _ := json.Marshal([]any{local, l.storage.Session})
	return fmt.Sprintf("if (window === top && /^http/.test(origin) && localStorage.length + sessionStorage.length === 0) "+
		"%s.forEach((items, i) => Object.assign([localStorage, sessionStorage][i], items));", text)
}

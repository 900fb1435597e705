package browser

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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

// script returns what fills the origin's local storage, once after each time that it has been cleared.
func (l *Login) script(origin *url.URL) string {
	items := map[string]string{}
	if l != nil {
		for _, o := range l.Origins {
			if u, err := url.Parse(o.Origin); err == nil && isFor(u.Hostname(), origin) {
				for _, item := range o.LocalStorage {
					items[item.Name] = item.Value
				}
			}
		}
	}
	text, _ := json.Marshal(items)
	return fmt.Sprintf("if (window === top && /^http/.test(origin) && localStorage.length === 0) Object.assign(localStorage, %s);", text)
}

package walk

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/browser"
)

// A Session is a browser and the app that it may visit.
type Session struct {
	Browser string // the program
	Rules   browser.Rules
	// Host runs the app if the rules call that disposable. Otherwise Careful says why it is not.
	Host    Host
	Careful string
	// Project holds the app's files. It may be nil. Changed names those that were edited lately.
	Project *source.Project
	Changed []string
	// Screenshots is the folder for screenshots, or "" for none.
	Screenshots string
	Notify      func(message string)

	*running
}

// A Host runs an app of which nothing lasts.
type Host interface {
	// Renew starts it anew, and returns its start page.
	Renew() (*url.URL, error)
	// Refused counts the connections that it was denied, and names one that is surely to a service.
	Refused() (count int, service string)
}

// ErrNeedsService means that the app does not work while it is isolated.
var ErrNeedsService = errors.New("it needs a service outside")

// running is what an open session has.
type running struct {
	ctx     context.Context
	browser *browser.Browser
	first   *driver
	front   string // the key of the start page
	hide    func(string) string
	// dirty is true if the app has been written to since it started.
	dirty atomic.Bool
	door  door

	reading sync.Mutex
	scripts map[string]*script
}

// Open starts the browser. The caller must close the session.
func (s *Session) Open(ctx context.Context) (err error) {
	s.running = &running{
		ctx: ctx, scripts: map[string]*script{}, front: open(Relative(s.Rules.Origin)).Key,
		hide: s.Rules.Account.Hider(s.Rules.Origin.Hostname()),
	}
	if s.browser, err = browser.Open(ctx, s.Browser, s.Rules); err != nil {
		return err
	}
	if s.first, err = s.newDriver(); err != nil {
		s.Close()
	}
	return err
}

// Close ends the browser.
func (s *Session) Close() { s.browser.Close() }

// renew starts the app anew, if it is disposable and has been written to. No tab may be at work.
func (s *Session) renew() error {
	if !s.Rules.Disposable || !s.dirty.Swap(false) {
		return nil
	}
	s.Notify("Starting the app anew")
	origin, err := s.Host.Renew()
	if err != nil {
		return err
	}
	s.Rules.Origin = origin
	s.browser.Move(origin)
	s.door.forget()
	return nil
}

// refused is Host.Refused for any app.
func (s *Session) refused() (count int, service string) {
	if !s.Rules.Disposable {
		return 0, ""
	}
	return s.Host.Refused()
}

func (s *Session) absolute(address string) string {
	return s.Rules.Origin.Scheme + "://" + s.Rules.Origin.Host + address
}

// save keeps a screenshot and returns its path, or "".
func (s *Session) save(name string, image []byte) string {
	file := filepath.Join(s.Screenshots, name+".jpg")
	if image == nil || os.WriteFile(file, image, 0o600) != nil {
		return ""
	}
	return file
}

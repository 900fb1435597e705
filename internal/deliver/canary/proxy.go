// Package canary is a reverse proxy that tries a new version of an app on a small part of the traffic, and switches
// without dropping a request.
package canary

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// every says that one request in so many goes to a canary.
	every = 20
	// MaxTrial is the longest that a canary takes traffic.
	MaxTrial = 90 * time.Second
	// With enough requests a canary is promoted early. With fewer than least, its traffic says nothing.
	enough, least = 100, 20
	// maxDrain is how long a version that is replaced may take over its last requests.
	maxDrain = 30 * time.Second
)

// A Version is one process of the app.
type Version struct {
	proxy          *httputil.ReverseProxy
	stop           func()
	open           sync.WaitGroup
	served, failed atomic.Int64
}

// NewVersion returns the one that listens at an address. stop ends it.
func NewVersion(address string, stop func()) *Version {
	v := &Version{stop: stop}
	v.proxy = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: address})
			r.SetXForwarded()
			r.Out.Host = r.In.Host
		},
		Transport: &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Second},
		ModifyResponse: func(r *http.Response) error {
			if v.served.Add(1); r.StatusCode >= 500 {
				v.failed.Add(1)
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, _ error) {
			if r.Context().Err() == nil {
				v.served.Add(1)
				v.failed.Add(1)
			}
			w.WriteHeader(http.StatusBadGateway)
		},
	}
	return v
}

// Stop waits for the requests under way, and then ends the version.
func (v *Version) Stop() {
	drained := make(chan struct{})
	go func() { v.open.Wait(); close(drained) }()
	select {
	case <-drained:
	case <-time.After(maxDrain):
	}
	v.stop()
}

// A Proxy passes requests on to the present version.
type Proxy struct {
	mu              sync.Mutex
	present, canary *Version
	owed            int // the requests since the canary's last
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	v := p.present
	// What a canary writes to files is thrown away, so it gets only what changes nothing.
	if p.owed++; p.canary != nil && p.owed >= every && (r.Method == http.MethodGet || r.Method == http.MethodHead) &&
		r.Header.Get("Upgrade") == "" {
		v, p.owed = p.canary, 0
	}
	v.open.Add(1)
	p.mu.Unlock()
	defer v.open.Done()
	v.proxy.ServeHTTP(w, r)
}

// Switch sends all new requests to a version, and stops the one before.
func (p *Proxy) Switch(v *Version) {
	p.mu.Lock()
	old := p.present
	p.present = v
	p.mu.Unlock()
	if old != nil {
		old.Stop()
	}
}

// A Trial is what a canary and the present version have served meanwhile.
type Trial struct{ Served, Failed, OldServed, OldFailed int64 }

// Worse reports whether the canary fails more than twice as often, and by more than chance would have it.
func (t Trial) Worse() bool {
	return float64(t.Failed) > 2*float64(t.Served)*float64(t.OldFailed)/float64(max(t.OldServed, 1))+2
}

// Conclusive reports whether there was enough traffic to judge by.
func (t Trial) Conclusive() bool { return t.Served >= least || t.Worse() }

func (t Trial) String() string {
	return fmt.Sprintf("the canary failed %d of %d requests, and the old version %d of %d", t.Failed, t.Served, t.OldFailed, t.OldServed)
}

// Try gives a canary its share of the traffic until the trial is conclusive, or plainly will not be in time.
func (p *Proxy) Try(ctx context.Context, canary *Version) (t Trial) {
	p.mu.Lock()
	old := p.present
	p.canary, p.owed = canary, 0
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.canary = nil
	}()
	served, failed := old.served.Load(), old.failed.Load()
	for began := time.Now(); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		t = Trial{canary.served.Load(), canary.failed.Load(), old.served.Load() - served, old.failed.Load() - failed}
		spent := time.Since(began)
		quiet := spent > 3*time.Second && float64(t.Served+1)*MaxTrial.Seconds()/spent.Seconds() < least
		if t.Worse() || t.Served >= enough || quiet || spent >= MaxTrial {
			break
		}
	}
	return t
}

package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/server/ops"
)

// BenchmarkReads has 50 clients read intents from a small store and a large one in turn, and compares the mean times.
func BenchmarkReads(b *testing.B) {
	const clients, rounds, perWalk = 50, 10, 50
	sizes, sites := []int{1000, 100_000}, []*site{newSite(b), newSite(b)}
	for i, s := range sites {
		records, err := store.Open(b.Context(), s.home, "")
		for n := 0; n < sizes[i] && err == nil; n++ {
			in := app.Intent{
				ID: fmt.Sprint("fi-", n), App: fmt.Sprint("app", n/perWalk), Walk: fmt.Sprint("w-", n/perWalk), Status: "proposed",
			}
			if n%perWalk == 0 {
				_, err = records.SaveWalk(b.Context(), in.Walk, owner, in.App, nil, nil)
			}
			err = errors.Join(err, records.SaveIntent(b.Context(), in.ID, owner, in.App, in.Walk, in))
		}
		if err != nil || records.Close() != nil {
			b.Fatal(err)
		}
		s.serve("--rate", "1000000")
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	read := func(s *site, path string) {
		request, _ := http.NewRequestWithContext(b.Context(), http.MethodGet, s.url()+ops.WalkFix+"/intents"+path, nil)
		request.Header.Set("Authorization", "Bearer "+s.tokens[owner])
		response, err := client.Do(request)
		if err != nil {
			b.Error(err)
			return
		}
		defer response.Body.Close()
		if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
			b.Errorf("%s: %s, %v", path, response.Status, err)
		}
	}
	var spent [2]time.Duration
	for b.Loop() {
		for i, s := range sites {
			var all sync.WaitGroup
			began := time.Now()
			for c := range clients {
				all.Go(func() {
					random := rand.New(rand.NewPCG(uint64(c), uint64(spent[i])))
					for range rounds {
						n := random.IntN(sizes[i])
						read(s, "")
						read(s, fmt.Sprint("/fi-", n))
						read(s, fmt.Sprint("?walk_id=w-", n/perWalk))
					}
				})
			}
			all.Wait()
			spent[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "large/small")
	b.ReportMetric(float64(b.N*clients*rounds*3)/spent[1].Seconds(), "requests/s")
}

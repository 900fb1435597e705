package rest

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"strconv"

	"github.com/felixge/httpsnoop"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/server/ops"
)

type metrics struct {
	http.Handler
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

func newMetrics(s *ops.Service) *metrics {
	registry := prometheus.NewRegistry()
	m := &metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "darn_http_requests_total", Help: "Requests that were answered.",
		}, []string{"route", "status"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "darn_http_request_duration_seconds", Help: "How long requests took.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 11),
		}, []string{"route"}),
	}
	registry.MustRegister(m.requests, m.seconds, collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	for _, status := range []string{record.Queued, record.Running, record.Done, record.Failed, record.Cancelled} {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "darn_tasks", Help: "Tasks that are stored.", ConstLabels: prometheus.Labels{"status": status},
		}, func() float64 {
			count, err := s.API.Tasks().CountTasks(s.Life(), status)
			if err != nil {
				return math.NaN()
			}
			return float64(count)
		}))
	}
	return m
}

type userKey struct{}

// noteUser tells the log who has made a request.
func noteUser(r *http.Request, user string) { *r.Context().Value(userKey{}).(*string) = user }

// observed counts and logs each request. The log has its route, and nothing that the caller wrote but a name.
func (s *server) observed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var user string
		r = r.WithContext(context.WithValue(r.Context(), userKey{}, &user))
		seen := httpsnoop.CaptureMetrics(next, w, r)
		route := cmp.Or(r.Pattern, "none")
		s.metrics.requests.WithLabelValues(route, strconv.Itoa(seen.Code)).Inc()
		s.metrics.seconds.WithLabelValues(route).Observe(seen.Duration.Seconds())
		s.Log.Info("request", "route", route, "status", seen.Code, "ms", seen.Duration.Milliseconds(), "user", user)
	})
}

package monitor

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics serves this process's report, its runtime's figures and any others in Prometheus's format.
func (m *Monitor) Metrics(others ...prometheus.Collector) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), collector(m.report))
	registry.MustRegister(others...)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

type collector func() Report

// Describe sends nothing, as the channels and sources are not known in advance.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	emitter := func(kind prometheus.ValueType) func(name, help string, value float64, labels prometheus.Labels) {
		return func(name, help string, value float64, labels prometheus.Labels) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc("hashlight_"+name, help, nil, labels), kind, value)
		}
	}
	counter, gauge, report := emitter(prometheus.CounterValue), emitter(prometheus.GaugeValue), c()
	counter("sent_bytes_total", "Deltas, before compression, and gzipped snapshots.", float64(report.BytesSent), nil)
	counter("snapshots_total", "Snapshots sent.", float64(report.Snapshots), nil)
	counter("bundles_encoded_total", "Catch-up bundles that were not in the cache.", float64(report.BundlesEncoded), nil)
	counter("dropped_clients_total", "Clients dropped for falling behind.", float64(report.Dropped), nil)
	gauge("storage_ok", "Whether the store takes posts.", one(report.Storage == ""), nil)
	for name, part := range report.Channels {
		for version, clients := range part.Clients {
			gauge("clients", "Open sockets.", float64(clients), prometheus.Labels{"channel": name, "version": version})
		}
		channel := prometheus.Labels{"channel": name}
		if gauge("learner", "Whether this process holds the lease.", one(part.Learner != nil), channel); part.Learner == nil {
			continue
		}
		gauge("window_posts", "Posts in the window.", float64(part.Learner.Posts), channel)
		gauge("checkpoint_timestamp_seconds", "When the last checkpoint was taken.", float64(max(part.Learner.Checkpoint.Unix(), 0)), channel)
		for outcome, posts := range part.Learner.Outcomes {
			counter("posts_total", "Posts by what became of them.", float64(posts), prometheus.Labels{"channel": name, "outcome": string(outcome)})
		}
		for _, rate := range part.Learner.Accuracy {
			gauge("hit_at_3", "Hit@3 on a sample of the latest posts.", rate.Rate, prometheus.Labels{"channel": name, "method": rate.Method})
		}
	}
	for _, status := range report.Sources {
		source := prometheus.Labels{"source": status.Source}
		gauge("source_connected", "Whether a followed stream is connected.", one(status.Connected), source)
		counter("source_events_total", "Events from a followed stream.", float64(status.Events), source)
	}
}

func one(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

//go:build unix

package systemtest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"hashlight/shared/classify"
	"hashlight/shared/model"
	"hashlight/syncd/internal/servertest"
)

func TestWorkersClassifyAsOneServerDoes(t *testing.T) {
	t.Parallel()
	ontology := filepath.Join(t.TempDir(), "topics.yaml")
	check(t, os.WriteFile(ontology, []byte("classes:\n  baking: [sourdough]\n  birds: [heron]\n"), 0o600))
	address := freeAddress(t)
	host, port, _ := strings.Cut(address, ":")
	newProcess(t, natsServer(), "-js", "-sd", t.TempDir(), "-a", host, "-p", port).start()
	var onlooker *nats.Conn
	servertest.Eventually(t, func() (err error) {
		onlooker, err = nats.Connect(address)
		return err
	})
	defer onlooker.Close()
	jobs, err := onlooker.SubscribeSync("hashlight.ask.classify")
	check(t, err)

	alone, cluster := serve(t, "--ontology", ontology), serve(t, "--nats", address, "--ontology", ontology, "--role", "learner,edge")
	workers := []*server{serve(t, "--nats", address, "--role", "worker"), serve(t, "--nats", address, "--role", "worker")}
	posts := slices.Repeat(append(slices.Repeat([]string{"nothing much #whatever"}, 18), "crispy open crumb #Sourdough #Levain", "#heron"), 20)
	alone.Post(posts...)
	workers[0].Post(posts...)

	for _, s := range []*server{alone, cluster} {
		servertest.Eventually(t, func() error {
			classifier, err := classify.Decode(s.Model("").Value(model.Parts, model.ClassifierPart))
			check(t, err)
			topic, _ := classifier.Topic("such a crispy crumb")
			return servertest.Want("a client's topic", topic.Name, "baking")
		})
	}
	classes := cluster.Admin("GET /v1/admin/classes", "")
	servertest.Contains(t, classes, `{"name":"baking","share":0.05,`)
	servertest.Equal(t, "the cluster's classes", classes, alone.Admin("GET /v1/admin/classes", ""))
	servertest.Contains(t, cluster.Admin("GET /v1/admin/related?tag=sourdough", ""), `{"tag":"Levain","correlation":1,`)

	// The learner would fall back on itself in silence, so see that it sent a job, and that a worker does it.
	job, err := jobs.NextMsg(time.Minute)
	check(t, err)
	result, err := onlooker.Request(job.Subject, job.Data, time.Minute)
	check(t, err)
	servertest.Equal(t, "rows classified", len(result.Data), len(posts))
}

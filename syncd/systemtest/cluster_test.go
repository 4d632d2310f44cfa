//go:build unix

package systemtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"

	"hashlight/shared/model"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/servertest"
)

// A cluster is three NATS servers, two learners and two edges that are also workers, under a steady load.
type cluster struct {
	testing.TB
	nats            []*process
	learners, edges []*server
	devices         []servertest.Device
	load            *load
	receipts        *receipts
	probes          int
}

func startCluster(tb testing.TB) *cluster {
	c := &cluster{TB: tb}
	routes := []string{freeAddress(tb), freeAddress(tb), freeAddress(tb)}
	var urls []string
	for i, route := range routes {
		address, config := freeAddress(tb), filepath.Join(tb.TempDir(), "nats.conf")
		check(tb, os.WriteFile(config, fmt.Appendf(nil, `
			server_name: n%d
			listen: %s
			authorization { user: syncd, password: secret }
			jetstream { store_dir: %q, sync_interval: always }
			cluster { name: test, listen: %s, routes: ["nats://%s"] }`,
			i, address, tb.TempDir(), route, strings.Join(routes, `", "nats://`)), 0o600))
		urls, c.nats = append(urls, "nats://syncd:secret@"+address), append(c.nats, newProcess(tb, natsServer(), "-c", config))
		c.nats[i].start()
	}
	for _, p := range c.nats {
		servertest.Eventually(tb, func() error {
			return servertest.Want("NATS is ready", strings.Contains(p.output(), "Server is ready"), true)
		})
	}
	shared := []string{"--nats", strings.Join(urls, ","), "--checkpoint-every", "3s", "--role"}
	for range 2 {
		c.learners = append(c.learners, serve(tb, append(shared, "learner")...))
		c.edges = append(c.edges, serve(tb, append(shared, "edge,worker")...))
	}
	c.load = newLoad(tb)
	c.receipts = c.load.post(50*time.Millisecond, c.edges...)
	for _, edge := range c.edges {
		c.devices = append(c.devices, edge.Connect())
	}
	c.probe(0)
	return c
}

// probe returns once a new post has gone through an edge and reached its device.
func (c *cluster) probe(edge int) {
	c.probes++
	tag := fmt.Sprint("probe", c.probes)
	c.receipts.mutex.Lock()
	c.receipts.acknowledged[tag] = true
	c.receipts.mutex.Unlock()
	servertest.Eventually(c.TB, func() error {
		return servertest.Want("stored", c.edges[edge].tryAdmin("POST /v1/posts", fmt.Sprintf(`{"id":%q,"text":"#%s"}`, tag, tag)), true)
	})
	servertest.Eventually(c.TB, func() error { return servertest.Want("uses of #"+tag, c.devices[edge].Uses(tag), 1) })
}

const isLeader = `hashlight_learner{channel="default"}`

func (c *cluster) leader() (leader *server) {
	servertest.Eventually(c.TB, func() error {
		leaders := 0
		for _, learner := range c.learners {
			if learner.Metric(isLeader) == 1 {
				leader, leaders = learner, leaders+1
			}
		}
		return servertest.Want("leaders", leaders, 1)
	})
	return leader
}

// outage signals a process, and returns how long it takes until updates flow again through an edge.
func (c *cluster) outage(p *process, signal syscall.Signal, edge int) time.Duration {
	began := time.Now()
	p.signal(signal)
	c.probe(edge)
	return time.Since(began)
}

func (c *cluster) kill(p *process, edge int) time.Duration {
	took := c.outage(p, syscall.SIGKILL, edge)
	p.end(syscall.SIGKILL)
	p.start()
	return took
}

// pauseLeader wakes the leader after its successor has published. It has posts in hand that it must not publish.
func (c *cluster) pauseLeader() time.Duration {
	sleeper := c.leader()
	took := c.outage(sleeper.process, syscall.SIGSTOP, 0)
	sleeper.signal(syscall.SIGCONT)
	if c.leader() == sleeper {
		c.Fatal("the learner that slept leads again")
	}
	c.probe(0)
	return took
}

func (c *cluster) moveBetweenEdges() {
	state := c.edges[0].Model("")
	from := state.Position()
	c.probe(1)
	//nolint:bodyclose // The library closes it.
	socket, _, err := websocket.Dial(c.Context(), fmt.Sprintf("%s/v1/sync?epoch=%d&seq=%d", c.edges[1].URL, from.Epoch, from.Seq), nil)
	check(c, err)
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(model.MaxFrameBytes)
	_, frame, err := socket.Read(c.Context())
	check(c, err)
	change, err := state.Apply(frame)
	check(c, err)
	servertest.Equal(c, "the start of the delta", change.Delta.From, from.Seq)
	servertest.Equal(c, "uses of the new tag", servertest.Uses(state)[fmt.Sprint("probe", c.probes)], 1)
}

func (c *cluster) verify() (posts int) {
	c.load.stop()
	posts = c.receipts.verify(c.edges[0])
	for _, edge := range c.edges {
		awaitEqual(edge, c.devices...)
	}
	return posts
}

func TestAClusterOutlivesAPausedLearnerAndADeadNATSNode(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	epoch := c.edges[0].status().Model.Epoch
	c.moveBetweenEdges()
	c.edges[1].Admin("POST /v1/admin/moderation", `{"tags":["spam"]}`)
	c.pauseLeader()
	c.outage(c.nats[0], syscall.SIGKILL, 1)
	c.verify()
	status := c.edges[0].status()
	servertest.Equal(t, "epoch", status.Model.Epoch, epoch)
	servertest.Equal(t, "blocks", len(status.Moderation), 1)
	if strings.Contains(c.edges[0].output()+c.learners[0].output(), "secret") {
		t.Error("the password of NATS is in a log")
	}
}

// BenchmarkFailover kills each of the seven processes in turn.
func BenchmarkFailover(b *testing.B) {
	c := startCluster(b)
	worst := map[string]time.Duration{"paused-learner": c.pauseLeader()}
	note := func(kind string, took time.Duration) { worst[kind] = max(worst[kind], took) }
	for range c.learners {
		leader := c.leader()
		note("learner", c.kill(leader.process, 0))
		leader.awaitReady()
	}
	for i, edge := range c.edges {
		note("edge", c.kill(edge.process, 1-i))
		edge.awaitReady()
	}
	for _, p := range c.nats {
		note("nats", c.kill(p, 0))
		// Two nodes that are down or behind at once are more than three can bear.
		time.Sleep(3 * time.Second)
	}
	c.moveBetweenEdges()
	b.ReportMetric(float64(c.verify()), "acknowledged-posts")
	for kind, took := range worst {
		benchmark.AtMost(b, took.Seconds(), 15, "s-after-"+kind)
	}
}

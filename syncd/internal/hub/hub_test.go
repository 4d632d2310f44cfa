package hub

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"hashlight/shared/model"
	"hashlight/syncd/internal/servertest"
)

// A rig is a hub with one channel, whose model is rows of one tag and a part that makes deltas as large as wanted.
type rig struct {
	testing.TB
	*Channel
	url   string
	state model.State
	stop  func()
}

func newRig(tb testing.TB, options Options) *rig {
	h, err := New(options)
	r := &rig{TB: tb}
	r.check(err)
	r.Channel = h.Channel("default")
	r.begin(1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		seq, _ := strconv.ParseUint(request.FormValue("seq"), 10, 64)
		if err := r.Join(w, request, Visitor{}, model.Position{Epoch: 1, Seq: seq}); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	}))
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { h.Run(ctx) })
	r.url, r.stop = server.URL, func() { cancel(); running.Wait() }
	tb.Cleanup(func() { r.stop(); server.Close(); h.Close() })
	return r
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) begin(epoch uint64) {
	first := &model.Delta{To: model.Position{Epoch: epoch, Seq: 1}}
	first.Entries[model.Parts] = []model.Entry{{ID: model.RankerPart, Value: strings.Repeat("ballast", 1000)}}
	r.commit(first)
	r.check(r.Steer(Route{Stable: epoch}))
}

func (r *rig) commit(delta *model.Delta) []byte {
	encoded := delta.Encode()
	_, err := r.state.Apply(encoded)
	r.check(err)
	r.check(r.Apply(encoded))
	return encoded
}

func (r *rig) publish(bytes int) []byte {
	at := r.state.Position()
	delta := &model.Delta{From: at.Seq, To: model.Position{Epoch: at.Epoch, Seq: at.Seq + 1}}
	delta.Entries[model.Parts] = []model.Entry{{ID: model.TopicsPart, Value: fmt.Sprintf("%*d", bytes, at.Seq)}}
	return r.commit(delta)
}

func (r *rig) dial(seq uint64) (*websocket.Conn, error) {
	socket, _, err := websocket.Dial(r.Context(), fmt.Sprint(r.url, "?seq=", seq), nil) //nolint:bodyclose // The library closes it.
	if err == nil {
		socket.SetReadLimit(model.MaxFrameBytes)
		r.Cleanup(func() { _ = socket.CloseNow() })
	}
	return socket, err
}

func (r *rig) connect() *websocket.Conn {
	socket, err := r.dial(1)
	r.check(err)
	return socket
}

func (r *rig) read(socket *websocket.Conn) *model.Delta {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
	defer cancel()
	_, frame, err := socket.Read(ctx)
	r.check(err)
	delta, err := model.Decode(frame)
	r.check(err)
	return delta
}

func TestAStalledClientIsDroppedAndDelaysNobody(t *testing.T) {
	r := newRig(t, Options{MaxClients: 10, Heartbeat: 500 * time.Millisecond})
	r.connect()
	reader := r.connect()
	// Far more than the kernel holds for the stalled one.
	for range 40 {
		r.publish(250_000)
		for delta := r.read(reader); delta.To != r.state.Position(); delta = r.read(reader) {
			servertest.Equal(t, "a heartbeat's steps", delta.To.Seq-delta.From, 0)
		}
	}
	for r.Clients()[1] > 1 {
		r.read(reader)
	}
	r.publish(10)
	for r.read(reader).To != r.state.Position() {
		servertest.Equal(t, "dropped", r.hub.Counters().Dropped, 1)
	}
	servertest.Equal(t, "dropped", r.hub.Counters().Dropped, 1)
}

func TestReturningClientsShareOneBundleAndMissNothing(t *testing.T) {
	r := newRig(t, Options{MaxClients: 100})
	r.publish(200)
	sockets := make([]*websocket.Conn, 50)
	var joining sync.WaitGroup
	for i := range sockets {
		joining.Go(func() { sockets[i], _ = r.dial(1) })
		r.publish(200)
	}
	joining.Wait()
	for _, socket := range sockets {
		for seq := uint64(1); seq < r.state.Position().Seq; {
			delta := r.read(socket)
			servertest.Equal(t, "start", delta.From, seq)
			seq = delta.To.Seq
		}
	}
	servertest.Equal(t, "bundles", r.hub.Counters().BundlesEncoded, 1)
}

func TestAClientThatIsAheadWaitsForTheServer(t *testing.T) {
	r := newRig(t, Options{MaxClients: 1})
	joined := make(chan *websocket.Conn)
	go func() {
		socket, _ := r.dial(2)
		joined <- socket
	}()
	time.Sleep(50 * time.Millisecond)
	r.publish(10)
	servertest.Equal(t, "position", r.read(<-joined).To.Seq, 2)
}

func TestANewEpochIsAnnouncedBeforeTheSocketCloses(t *testing.T) {
	r := newRig(t, Options{MaxClients: 1})
	socket := r.connect()
	r.read(socket)
	r.begin(2)
	servertest.Equal(t, "epoch", r.read(socket).To.Epoch, 2)
	_, _, err := socket.Read(t.Context())
	servertest.Equal(t, "status", websocket.CloseStatus(err), websocket.StatusGoingAway)
}

func TestAClientThatSendsLosesItsSeat(t *testing.T) {
	r := newRig(t, Options{MaxClients: 1})
	socket := r.connect()
	r.read(socket)
	if _, err := r.dial(1); err == nil {
		t.Fatal("a second client got in")
	}
	r.check(socket.Write(t.Context(), websocket.MessageText, []byte("a draft")))
	if _, _, err := socket.Read(t.Context()); err == nil {
		t.Fatal("the socket stayed open")
	}
	servertest.Eventually(t, func() error {
		_, err := r.dial(1)
		return err
	})
}

func TestStoppingSendsClientsAway(t *testing.T) {
	r := newRig(t, Options{MaxClients: 1})
	socket := r.connect()
	r.read(socket)
	go r.stop()
	_, _, err := socket.Read(t.Context())
	servertest.Equal(t, "status", websocket.CloseStatus(err), websocket.StatusGoingAway)
}

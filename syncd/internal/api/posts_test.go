package api

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hashlight/shared/model"
	"hashlight/syncd/internal/follow"
	"hashlight/syncd/internal/servertest"
	"hashlight/syncd/internal/source"
)

func TestRealPostsReplaceTheStarterAndReachAConnectedClient(t *testing.T) {
	s := start(t)
	device := s.Connect()
	servertest.Equal(t, "version", s.status().Stable, "starter")
	servertest.Equal(t, "label", s.Model("").Value(model.Parts, model.StarterPart), "model-written")
	servertest.Contains(t, s.Admin("POST /v1/suggest", `{"text":"My first sourdough loaf"}`), `"tag":"Sourdough"`)

	s.Post(servertest.Thrice("The ferry leaves at dawn #Harbour", "Compost needs turning #Allotment")...)
	servertest.Contains(t, s.Admin("POST /v1/suggest", `{"text":"dawn ferry","n":1,"method":"knn"}`), `[{"tag":"Harbour"`)
	s.awaitOffer(device, "dawn ferry", "Harbour", true)
	servertest.Equal(t, "uses of a starter tag", device.Uses("Sourdough"), 0)
	servertest.Equal(t, "label", s.Model("").Value(model.Parts, model.StarterPart), "")

	snapshots := s.Metric("hashlight_snapshots_total")
	s.Post(servertest.Thrice("Comets return in winter #NightSky")...)
	s.awaitOffer(device, "winter comets", "NightSky", true)
	servertest.Equal(t, "snapshots", s.Metric("hashlight_snapshots_total"), snapshots)

	s.restart()
	s.Post("One more #Harbour")
	s.await(func() error { return servertest.Want("uses", device.Uses("Harbour"), 4) })
	servertest.Equal(t, "snapshots since the restart", s.Metric("hashlight_snapshots_total"), 0)
	s.await(func() error { return device.Equals(s.Server) })
}

func TestASnapshotHasAnETagAndEitherEncoding(t *testing.T) {
	s := start(t)
	first := s.Expect(http.StatusOK, "GET /v1/snapshot", "")
	s.Expect(http.StatusNotModified, "GET /v1/snapshot", "", "If-None-Match", first.Header.Get("ETag"))
	servertest.Equal(t, "the same", s.Expect(http.StatusOK, "GET /v1/snapshot", "", "Accept-Encoding", "identity").Body == first.Body, true)
	s.Admin("POST /v1/admin/moderation", `{"tags":["cats"]}`)
	s.Expect(http.StatusOK, "GET /v1/snapshot", "", "If-None-Match", first.Header.Get("ETag"))
}

func TestBadLinesAreNamedAndTheRestStored(t *testing.T) {
	s := start(t)
	body := "\ufeff" + `{"id":"1","text":"one #Tag"}` + "\r\n{\"text\": broken}\n" + `{"text":"no tag"}` + "\n" + `{"id":2,"text":"two #Tag"}`
	for range 2 {
		intake := servertest.Ask[Intake](s.Server, "POST /v1/posts", body)
		servertest.Equal(t, "tally", fmt.Sprint(intake.Accepted, intake.Untagged, intake.Skipped[source.Malformed]), "2 1 1")
		servertest.Contains(t, intake.Problems[0], "body:2")
		servertest.Equal(t, "posts", s.status().Learner.Posts, 2)
	}
	s.Admin("POST /v1/posts", servertest.Lines("RT @someone: a retweet #Tag"))
	for _, c := range []struct{ line, body, cause string }{
		{"POST /v1/posts", "", "no posts"},
		{"POST /v1/posts", "plain words #Tag", "body"},
		{"POST /v1/posts?channel=No+Such", servertest.Lines("#Tag"), "small letters"},
		{"POST /v1/posts/delete", `{"id":["1"]}`, "unknown"},
		{"POST /v1/suggest", `{"draft":"a"}`, "missing"},
		{"POST /v1/suggest", `{"text":"a","n":51}`, "50"},
		{"POST /v1/suggest", `{"text":"a","method":"guess"}`, "choose from"},
		{"POST /v1/suggest", `{"text":"` + strings.Repeat("a ", 70_000) + `"}`, "limit"},
		{"GET /v1/sync?seq=-1", "", "whole number"},
		{"GET /v1/sync", "", "WebSocket"},
		{"POST /v1/admin/upload?name=a.txt", "nothing to learn here", "no post has a hashtag"},
		{"POST /v1/admin/rollback", `{"edition":1}`, "unknown"},
	} {
		servertest.Contains(t, s.Expect(http.StatusBadRequest, c.line, c.body, asAdmin...).Body, c.cause)
	}
	servertest.Equal(t, "posts", s.status().Learner.Posts, 2)
}

func TestAnUploadIsLearnedOnce(t *testing.T) {
	s := start(t)
	for range 2 {
		table := "Note;Likes\r\nA loaf of rye #Bread;3\r\nA loaf of rye #Bread;3\r\nTwo loaves #Bread;1\r\n"
		servertest.Contains(t, s.Admin("POST /v1/admin/upload?name=notes.csv&text-column=note", table), "3 posts from notes.csv")
		servertest.Equal(t, "uses", servertest.Uses(s.Model(""))["Bread"], 3)
	}
	servertest.Contains(t, s.Admin("GET /v1/admin/trending", ""), `"tag":"Bread","uses":3`)
	servertest.Contains(t, s.Admin("GET /v1/admin/related?tag=%23BREAD", ""), `"tag":"Bread","uses":3`)
	servertest.Contains(t, s.Admin("GET /v1/admin/classes", ""), `"posts":3`)
}

func (r *running) diskHas(word string) (found bool) {
	r.check(filepath.WalkDir(r.node.Store.Dir, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path) // Folders, and files that have just gone, hold nothing.
		found = found || bytes.Contains(bytes.ToLower(content), []byte(word))
		return nil
	}))
	return found
}

func TestADeletedPostLeavesClientsAndByTheNextCheckpointTheDisk(t *testing.T) {
	s := start(t)
	s.Post(servertest.Texts(1, 50)...)
	s.Admin("POST /v1/posts", `{"id":"a","text":"xylophone #RegretsOne"}`+"\n"+`{"author":"b","text":"xylophone #RegretsTwo"}`)
	s.Admin("POST /v1/admin/checkpoint", "")
	s.Admin("POST /v1/posts", `{"id":"c","text":"xylophone #RegretsThree"}`)
	device := s.Connect()
	s.await(func() error { return servertest.Want("uses", device.Uses("RegretsThree"), 1) })
	servertest.Equal(t, "on the disk", s.diskHas("xylophone"), true)

	s.Expect(http.StatusOK, "POST /v1/posts/delete", `{"ids":["a","c"],"authors":["b"]}`, asIngester...)
	s.Post("Life goes on #After")
	s.await(func() error {
		return servertest.Want("uses", device.Uses("RegretsOne")+device.Uses("RegretsTwo")+device.Uses("RegretsThree"), 0)
	})
	s.Admin("POST /v1/admin/checkpoint", "")
	s.await(func() error {
		return servertest.Want("on the disk", s.diskHas("xylophone") || s.diskHas("regrets"), false)
	})
	servertest.Equal(t, "posts", s.status().Learner.Posts, 51)
}

func followerOf(t *testing.T, bluesky *servertest.Bluesky) func(*setup) {
	return func(s *setup) {
		var err error
		if s.node.Followers, err = follow.All([]string{bluesky.URL}, follow.Options{Log: s.node.Log}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFullDiskTakesAStreamsDeletionsAndLaterItsPosts(t *testing.T) {
	bluesky := servertest.NewBluesky(t)
	following := followerOf(t, bluesky)
	s := start(t, following)
	awaitPosts := func(want int) {
		s.await(func() error { return servertest.Want("posts", s.status().Learner.Posts, want) })
	}
	bluesky.Post("ann", "1", "The ferry leaves at dawn #Harbour")
	awaitPosts(1)

	s.restart(func(s *setup) { following(s); s.node.Store.Reserve = 1 << 62 })
	bluesky.Post("bo", "1", "Fog again #Weather")
	bluesky.Post("cy", "1", "Sun at last #Weather")
	bluesky.Delete("ann", "1")
	awaitPosts(0)

	s.restart(func(s *setup) { following(s); s.node.Store.Reserve = 0 })
	awaitPosts(2)
}

func TestAFollowedStreamIsCountedOnceAcrossARestart(t *testing.T) {
	bluesky := servertest.NewBluesky(t)
	following := followerOf(t, bluesky)
	s := start(t, following)
	device := s.Connect()
	for _, author := range []string{"ann", "bo", "cy"} {
		bluesky.Post(author, "1", "The ferry leaves at dawn #Harbour")
		bluesky.Post("spammer", author, "Buy the ferry #Junk")
	}
	s.awaitOffer(device, "dawn ferry", "Harbour", true)
	servertest.Equal(t, "connected", s.status().Sources[0].Connected, true)

	s.restart(following)
	bluesky.Delete("ann", "1")
	bluesky.Post("di", "1", "Fog again #Weather")
	s.await(func() error { return servertest.Want("uses", device.Uses("Harbour"), 2) })
	s.await(func() error { return servertest.Want("posts", s.status().Learner.Posts, 6) })
	servertest.Equal(t, "uses of one author's tag", device.Uses("Junk"), 0)
}

func TestEachLanguageGetsAChannelAndEachBrowserItsOwn(t *testing.T) {
	s := start(t, func(s *setup) { s.node.Languages = 12 })
	early, _ := s.dial("lang=de")
	lines := slices.Repeat([]string{`{"lang":"de","text":"Frisches Brot #Backen"}`, `{"lang":"en","text":"Fresh bread #Baking"}`}, 20)
	s.Admin("POST /v1/admin/upload", strings.Join(append(lines, lines[1]), "\n"))
	for query, tag := range map[string]string{"lang=fr,de-AT,en": "Backen", "lang=en-GB": "Baking", "lang=fi": "Baking", "lang=en&channel=de": "Backen"} {
		s.await(func() error {
			return servertest.Want(query+" has #"+tag, servertest.Uses(s.Model(query))[tag] >= 20, true)
		})
	}
	// The client that came too early is sent away, so that it comes back to its language.
	for err := error(nil); err == nil; {
		_, _, err = early.Read(t.Context())
	}
}

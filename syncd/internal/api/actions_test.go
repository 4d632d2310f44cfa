package api

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"hashlight/shared/model"
	"hashlight/syncd/internal/servertest"
	"hashlight/syncd/internal/store"
)

var (
	livePosts    = servertest.Thrice("The ferry leaves at dawn #Harbour", "Compost needs turning #Allotment")
	cometModel   = servertest.Train(servertest.Thrice("Comets return in winter #NightSky", "Kilns cool slowly #Pottery"))
	glacierModel = servertest.Train(servertest.Thrice("Glaciers carve valleys #Geology", "Kilns cool slowly #Pottery"))
)

func TestLearningBlocksAndDeletionsHoldThroughPushAndRollback(t *testing.T) {
	s := start(t)
	s.Post(livePosts...)
	s.Admin("POST /v1/posts", `{"id":"gone","text":"#Regret"}`)
	device := s.Connect()
	s.Admin("POST /v1/admin/moderation", `{"tags":["#POTTERY"]}`)
	s.Admin("POST /v1/admin/moderation", `{"tags":["allotment"],"into":"Garden"}`)
	s.awaitOffer(device, "turning compost", "Garden", true)

	s.Admin("POST /v1/admin/push?name=comets", cometModel)
	s.awaitOffer(device, "winter comets", "NightSky", true)
	s.check(device.Offers("dawn ferry", "Harbour", true))
	s.check(device.Offers("kilns cool", "Pottery", false))
	s.Post(servertest.Thrice("Violins need rosin #Strings")...)
	s.Admin("POST /v1/posts/delete", `{"ids":["gone"]}`)
	s.awaitOffer(device, "rosin violins", "Strings", true)

	s.Admin("POST /v1/admin/push", glacierModel)
	s.restart()
	s.awaitOffer(device, "glaciers", "Geology", true)
	servertest.Contains(t, s.Admin("POST /v1/suggest", `{"text":"glaciers","method":"knn"}`), "Geology")
	servertest.Contains(t, s.Admin("POST /v1/admin/try", `{"version":1,"text":"comets","method":"knn"}`), "NightSky")

	for _, want := range []string{"v1", "learned"} {
		s.Admin("POST /v1/admin/rollback", "")
		servertest.Equal(t, "version", s.status().Stable, want)
		s.await(func() error { return device.Equals(s.Server) })
		s.check(device.Offers("winter comets", "NightSky", want == "v1"))
		s.check(device.Offers("rosin violins", "Strings", true))
		s.check(device.Offers("turning compost", "Garden", true))
		s.check(device.Offers("kilns cool", "Pottery", false))
		servertest.Equal(t, "uses of a deleted post's tag", device.Uses("Regret"), 0)
	}
	s.Expect(http.StatusConflict, "POST /v1/admin/rollback", "", asAdmin...)
	s.Expect(http.StatusConflict, "POST /v1/admin/rollback", `{"version":7}`, asAdmin...)

	var logged []string
	for _, action := range servertest.Ask[struct{ Actions []store.Action }](s.Server, "GET /v1/admin/audit", "").Actions {
		logged = append(logged, fmt.Sprint(action.Name, ":", action.Failed))
	}
	servertest.Equal(t, "audit log", strings.Join(logged, " "),
		"rollback:true rollback:true rollback:false rollback:false push:false push:false moderation:false moderation:false")
}

func TestABlockHoldsInAllChannelsUnlessOneIsNamed(t *testing.T) {
	s := start(t)
	s.Admin("POST /v1/posts?channel=old", servertest.Lines("#Old"))
	s.Admin("POST /v1/admin/moderation", `{"tags":["spam"]}`)
	s.Admin("POST /v1/admin/moderation?channel=old", `{"tags":["eggs"]}`)
	s.Admin("POST /v1/admin/upload?channel=new", "#New")
	for name, blocked := range map[string]string{"default": "spam", "old": "eggs\nspam", "new": "spam"} {
		servertest.Equal(t, name, s.Model("channel="+name).Value(model.Parts, model.BlockedPart), blocked)
	}
	servertest.Contains(t, s.Admin("POST /v1/admin/moderation", `{"tags":["eggs"],"undo":true}`), "allowed #eggs again in old")
	s.Expect(http.StatusConflict, "POST /v1/admin/moderation", `{"tags":["eggs"],"undo":true}`, asAdmin...)
}

func TestARolloutReachesItsShare(t *testing.T) {
	s := start(t)
	s.Post(livePosts...)
	hasComets := func(cohort int) bool { return servertest.Uses(s.Model(fmt.Sprint("cohort=", cohort)))["NightSky"] > 0 }
	s.Admin("POST /v1/admin/push?share=10", cometModel)
	servertest.Equal(t, "cohorts 9 and 10", [2]bool{hasComets(9), hasComets(10)}, [2]bool{true, false})
	s.dial("cohort=9")
	s.dial("cohort=10")
	s.await(func() error { return servertest.Want("clients", fmt.Sprint(s.status().Clients), "map[learned:1 v1:1]") })

	s.Admin("POST /v1/admin/rollout", `{"share":50}`)
	servertest.Equal(t, "cohorts 49 and 50", [2]bool{hasComets(49), hasComets(50)}, [2]bool{true, false})
	s.Admin("POST /v1/admin/rollback", "")
	servertest.Equal(t, "cohort 0", hasComets(0), false)
	s.Expect(http.StatusConflict, "POST /v1/admin/rollout", `{"share":100}`, asAdmin...)

	s.Admin("POST /v1/admin/push?share=1", cometModel)
	s.Admin("POST /v1/admin/rollout", `{"share":100}`)
	servertest.Equal(t, "cohort 99", hasComets(99), true)
	servertest.Equal(t, "versions", s.status().Stable+s.status().Canary, "v2")
}

func TestABadOrWorseModelIsRefused(t *testing.T) {
	s := start(t)
	texts := servertest.Texts(1, 500)
	s.Post(texts...)
	s.await(func() error { return servertest.Want("published", s.status().Model.Posts, len(texts)) })
	snapshot := s.Admin("GET /v1/snapshot", "")
	for body, cause := range map[string]error{
		cometModel[:len(cometModel)/2]:           model.ErrCutOff,
		snapshot[:len(snapshot)-9] + "corrupted": model.ErrChecksum,
		"a letter to the editor":                 model.ErrWrongFile,
	} {
		servertest.Contains(t, s.Expect(http.StatusBadRequest, "POST /v1/admin/push?force=true", body, asAdmin...).Body, cause.Error())
	}
	servertest.Contains(t, s.Expect(http.StatusConflict, "POST /v1/admin/push", cometModel, asAdmin...).Body, "clearly worse")
	servertest.Equal(t, "version", s.status().Stable, "learned")
	s.Admin("POST /v1/admin/push", servertest.Train(texts[:380]))
	s.Admin("POST /v1/admin/push?force=true", cometModel)
	servertest.Equal(t, "version", s.status().Stable, "v2")
}

func TestABackupRestoresElsewhere(t *testing.T) {
	s := start(t)
	s.Post(livePosts...)
	s.Admin("POST /v1/posts?channel=second", servertest.Lines("#Second"))
	s.Admin("POST /v1/admin/push", cometModel)
	s.Admin("POST /v1/admin/moderation", `{"tags":["pottery"]}`)
	saved := s.Admin("POST /v1/admin/backup", "")

	other := startAnother(t)
	other.Post("#Replaced")
	device := other.Connect()
	flipped := strings.Replace(saved, "Second", "Secund", 1)
	for _, damaged := range []string{"", cometModel, saved[:len(saved)-30], flipped} {
		other.Expect(http.StatusBadRequest, "POST /v1/admin/restore", damaged, asAdmin...)
		servertest.Equal(t, "posts", other.status().Learner.Posts, 1)
	}
	other.Admin("POST /v1/admin/restore", saved)
	other.restart()
	other.awaitOffer(device, "winter comets", "NightSky", true)
	other.check(device.Offers("kilns cool", "Pottery", false))
	for _, query := range []string{"", "channel=second"} {
		servertest.Equal(t, "tags", fmt.Sprint(servertest.Uses(other.Model(query))), fmt.Sprint(servertest.Uses(s.Model(query))))
	}
	other.Admin("POST /v1/admin/rollback", "")
	servertest.Equal(t, "tags", fmt.Sprint(servertest.Uses(other.Model(""))), "map[Allotment:3 Harbour:3]")
}

package api

import (
	"net/http"
	"testing"

	"hashlight/shared/model"
	"hashlight/shared/topicvec"
	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/servertest"
)

func TestTopicsAreFittedInTheBackgroundAndReachClients(t *testing.T) {
	s := start(t, func(s *setup) { s.node.Channel.Learn.Topics.Described = true })
	s.Expect(http.StatusConflict, "POST /v1/admin/retrain", "", servertest.Bearer(servertest.AdminToken)...)
	device := s.Connect()
	s.Post(servertest.Thrice("The ferry leaves at dawn #Harbour", "Compost needs turning #Allotment")...)
	fitted := func() error {
		list := servertest.Ask[channel.TopicList](s.Server, "GET /v1/admin/topics", "")
		return servertest.Want("topics, and no fit under way", len(list.Topics) > 0 && !list.Fitting, true)
	}
	s.await(fitted)
	s.await(func() error {
		return servertest.Want("format", s.Model("").Value(model.Parts, model.TopicsPart), topicvec.Format)
	})
	s.await(func() error { return device.Equals(s.Server) })
	servertest.Contains(t, s.Admin("POST /v1/suggest", `{"text":"dawn ferry","n":1,"method":"tv"}`), `[{"tag":"Harbour"`)
	servertest.Contains(t, s.Admin("POST /v1/admin/retrain", ""), "began a refit")
	s.await(fitted)
}

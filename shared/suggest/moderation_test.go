package suggest

import "testing"

func TestModeration(t *testing.T) {
	moderation := ParseModeration(Moderation{
		"spam": "", "covid19": "COVID", "corona": "Covid19", "junk": "Spam", "eiffeltower": "EiffelTower", "ping": "pong", "pong": "ping",
	}.String())
	for found, want := range map[string]string{
		"ＳＰＡＭ": "", "Junk": "", "COVID19": "COVID", "corona": "COVID", "eiffeltower": "EiffelTower", "other": "other",
	} {
		if got := moderation.Offer(found); got != want {
			t.Errorf("#%s is offered as %q, want %q", found, got, want)
		}
	}
	if moderation.Offer("ping") == "" {
		t.Error("a circle of merges blocked its tags")
	}
}

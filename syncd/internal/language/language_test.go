package language

import (
	"fmt"
	"regexp"
	"testing"

	"hashlight/syncd/internal/source"
)

func TestDetection(t *testing.T) {
	for want, text := range map[string]string{
		"en": "Finally fixed the leak under the sink #diy",
		"es": "Mañana vamos a la playa con los niños",
		"pt": "Hoje não vou sair de casa, está chovendo muito",
		"fr": "C'est l'heure du café, enfin",
		"de": "Heute ist das Wetter wieder richtig schön",
		"it": "Che bella giornata, grazie a tutti",
		"nl": "Het is vandaag niet zo warm",
		"ca": "Avui hem dinat amb els avis",
		"pl": "Już nie mogę się doczekać wakacji",
		"tr": "Bugün hava çok güzel değil mi",
		"ru": "Сегодня мы были в новом музее",
		"uk": "Сьогодні ми були в новому музеї",
		"ar": "وصلت إلى المدينة في الصباح",
		"fa": "امروز به کتابخانه رفتم",
		"hi": "आज मौसम बहुत अच्छा है",
		"ja": "新しいiPhoneを買った",
		"zh": "今天天气很好 iPhone",
		"ko": "오늘 날씨가 정말 좋네요",
		"th": "วันนี้อากาศดีมาก",
		"el": "Σήμερα ο καιρός είναι υπέροχος",
		"hu": "Holnap reggel korán indulunk, mert hosszú utazás vár ránk, remélem mindenki időben megérkezik hozzánk",
		"":   "🎉 #party @friend https://example.com",
	} {
		if got, _ := detect(text, 0); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestStatedLanguage(t *testing.T) {
	for stated, want := range map[string]string{
		"de": "de", "pt-BR": "pt", "ZH_tw": "zh", "in": "id", "iw": "he",
		// These name no language, so the text decides.
		"und": "en", "qme": "en", "zxx": "en", "../../etc": "en", "default": "en",
	} {
		if got := NewRouter(8, nil).Route(source.Post{Lang: stated, Text: "this is what we have been waiting for", Tags: []string{"tag"}}); got != want {
			t.Errorf("%q: got %q, want %q", stated, got, want)
		}
	}
}

func stated(lang string) source.Post { return source.Post{Lang: lang, Tags: []string{"tag"}} }

func TestRareLanguagesDoNotTakeEveryChannel(t *testing.T) {
	r := NewRouter(4, []string{"default"})
	var got []string
	for _, lang := range []string{"cy", "eu", "gd", "mt"} {
		got = append(got, r.Route(stated(lang)))
	}
	for range 100 {
		for _, lang := range []string{"en", "ja", "pt"} {
			r.Route(stated(lang))
		}
	}
	for _, lang := range []string{"en", "ja", "pt", "cy"} {
		got = append(got, r.Route(stated(lang)))
	}
	if want := `["cy" "eu" "" "" "en" "ja" "" "cy"]`; fmt.Sprintf("%q", got) != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestChannelsSurviveARestart(t *testing.T) {
	r := NewRouter(2, []string{"default", "de", "fr"})
	if got := r.Route(stated("en")) + r.Route(stated("fr")); got != "fr" {
		t.Errorf("got %q, want only fr", got)
	}
}

func TestDoubtfulPostsJoinTheCommonLanguage(t *testing.T) {
	r := NewRouter(8, nil)
	r.Route(stated("de"))
	if got := r.Route(source.Post{Text: "Kaffeepause", Tags: []string{"kaffee"}}); got != "de" {
		t.Errorf("got %q", got)
	}
}

func TestPick(t *testing.T) {
	posts := map[string]int{"default": 5, "en": 900, "pt": 40, "ja": 300, "fr": 0}
	for header, want := range map[string]string{
		"pt-BR,pt;q=0.9,en;q=0.8": "pt",
		"sv,ja;q=0.5":             "ja",
		"en;q=0.1,ja":             "ja",
		"fr":                      "en",
		"":                        "en",
		"*":                       "en",
		";;;":                     "en",
	} {
		if got := Pick(header, posts); got != want {
			t.Errorf("%q: got %q, want %q", header, got, want)
		}
	}
}

// A channel's name goes into paths and addresses, so no post may choose it freely.
func FuzzRoute(f *testing.F) {
	f.Add("pt-BR", "l'été 東京 привет")
	f.Add("", "Kaffeepause ü")
	name := regexp.MustCompile(`^([a-z]{2,3})?$`)
	f.Fuzz(func(t *testing.T, lang, text string) {
		routed := NewRouter(4, nil).Route(source.Post{Lang: lang, Text: text, Tags: []string{"tag"}})
		if !name.MatchString(routed) || code(routed) != routed {
			t.Errorf("got %q", routed)
		}
	})
}

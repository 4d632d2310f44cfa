package offensive

import (
	"slices"
	"strings"
	"testing"

	goaway "github.com/TwiN/go-away"
)

func TestOffensiveTags(t *testing.T) {
	for kind, tags := range map[string]string{
		"a word alone":         "fuck Shit ASS dick sex porn cunt tits kike xxx",
		"run together":         "fuckyou motherfucker bullshit basicbitches sendnudes bitchass shitake_shit",
		"one of several words": "GrownAssKids kick_ass CompleteTwat PissedOff BigBoobs2024 STFUAlready",
		"disguised":            "sh1t b1tch n1gger fuuuuck shiiiit FuCk f_u_c_k ｆｕｃｋ fück niggger a$$hole",
		"in other languages":   "mierda HijoDePuta Scheiße enculé vaffanculo caralho пиздец まんこ 傻逼 씨발",
	} {
		for tag := range strings.FieldsSeq(tags) {
			if !Tag(tag) {
				t.Errorf("%s: #%s passes", kind, tag)
			}
		}
	}
}

func TestInnocentTags(t *testing.T) {
	for kind, tags := range map[string]string{
		"places":           "Scunthorpe Essex Sussex Middlesex Penistone Clitheroe Antofagasta Milford PanamaCanal",
		"common words":     "classic assessment analytics cocktail document therapist grapes swanky title shiitake Shiite",
		"names":            "Hitchcock MobyDick DickVanDyke Dickens Arsenal Matsushita PussyRiot Cummins Nigeria Niger",
		"across two words": "SushiTime sushitime FlintWater wristwatch LetItSnow letitsnow WhoRemembers crushit",
		"news and causes":  "SameSexMarriage EndRape SexTrafficking BreastCancer queer QueerArt gay NaziGermany",
		"digits":           "A55 Galaxy_A55 COVID19 SuperBowlXXXIX",
		"other languages":  "computadora diputados AssNat パチンコ ユニセックス 東京 हिन्दी 🥳",
	} {
		for tag := range strings.FieldsSeq(tags) {
			if Tag(tag) {
				t.Errorf("%s: #%s is refused", kind, tag)
			}
		}
	}
}

// A word that the library adds is refused with no change here.
func TestEveryWordOfTheLibraryCounts(t *testing.T) {
	for _, word := range slices.Concat(goaway.DefaultProfanities, goaway.DefaultFalseNegatives) {
		if excused := slices.Contains(strings.Fields(innocent), word); Tag(word) == excused {
			t.Errorf("Tag(%q) = %v", word, excused)
		}
	}
}

func FuzzTag(f *testing.F) {
	f.Add("ＧｒｏｗｎAss_ﬁ\xff́")
	f.Fuzz(func(t *testing.T, tag string) {
		Tag(tag)
		if !Tag("Fuck_" + tag) {
			t.Errorf("%q hides the word before it", tag)
		}
	})
}

func BenchmarkTag(b *testing.B) {
	for b.Loop() {
		Tag("InfrastructureWeek2021")
	}
}

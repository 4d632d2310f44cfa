package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWords(t *testing.T) {
	for input, want := range map[string]string{
		"RT The QUICK brown fox, 2024 is so 5G!":            "quick brown fox",
		"Don't don’t Ohio's o'clock l'été":                  "ohio oclock été",
		"thanks @Rep_Smith and ＠Other":                      "thanks @rep_smith @other",
		"ask @ann@example.social or @bob.bsky.social today": "ask @ann@example.social @bob.bsky.social today",
		"read https://t.co/abc now #Tagged":                 "read now",
		"see https://www.Example.org/a#b and go.dev/doc":    "see example.org go.dev",
		"done.Next covid-19 covid19":                        "done next covid covid19",
		"NY and the EU at the G7, ok":                       "ny eu g7",
		"buy $ABC for $20":                                  "buy $abc",
		"love ❤️ 👍🏽 🇪🇸":                                     "love ❤ 👍 🇪🇸",
		"Straße ＧＯＬＡＮＧ":                                     "strasse golang",
		"東京タワーに行きました":                                       "東 京 東京 タワー 行 きまし ました",
		"ｻｯｶｰ観戦":                                            "サッカー 観 戦 観戦",
		"今天天气":                                              "今 天 今天 天 天天 气 天气",
		"กินข้าว":                                           "กินข้ นข้า ข้าว",
		"서울 여행":                                             "서울 여행",
		"#one#two three":                                    "three",
		strings.Repeat("a", 200) + " kept":                  "kept",
	} {
		if got := strings.Join(Words(input), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", input, got, want)
		}
	}
}

func TestHashtags(t *testing.T) {
	for input, want := range map[string][]string{
		"＃東京": {"東京"},
		"#ไม้ #हिन्दी #می\u200cخواهم":      {"ไม้", "हिन्दी", "می\u200cخواهم"},
		"#123 &#39; C# #\ufe0f\u20e3 #a#b": nil,
		"(#Go) #it's":                      {"Go", "it"},
		"https://example.com/#x #y":        {"y"},
		"https://t.co/abc。#日本":             {"日本"},
	} {
		if got := Hashtags(input); !slices.Equal(got, want) {
			t.Errorf("Hashtags(%q) = %q, want %q", input, got, want)
		}
	}
}

func TestIdentity(t *testing.T) {
	for _, pair := range []struct {
		a, b string
		same bool
	}{
		{"ＧＯ", "go", true},
		{"Fußball", "FUSSBALL", true},
		{"cafe\u0301", "CAFÉ", true},
		{"Zähler", "Zahler", false},
		{"हिन्दी", "हिनदी", false},
	} {
		if same := Identity(pair.a) == Identity(pair.b); same != pair.same {
			t.Errorf("%s and %s: same identity = %v", pair.a, pair.b, same)
		}
	}
	if got := Letters(Identity("Català_2")); got != "catala2" {
		t.Errorf("Letters = %q", got)
	}
}

func TestOpenHashtag(t *testing.T) {
	for input, want := range map[string]string{
		"act on #cli|":             "#cli",
		"#|":                       "#",
		"in #20| already":          "#20",
		"#cli|mate":                "",
		"#climate |":               "",
		"C#|":                      "",
		"https://example.com/#to|": "",
	} {
		tag, _ := OpenHashtag(strings.Replace(input, "|", "", 1), strings.Index(input, "|"))
		if tag.Text != want {
			t.Errorf("OpenHashtag(%q) = %q, want %q", input, tag.Text, want)
		}
	}
}

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{"a #b @c@d.e $F http://g.h/#i 東京タワー 🇪🇸 l'été", "#\ufe0f\u20e3", "ก้\xff", "゛ﾞ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		end := 0
		for token := range Tokens(s) {
			if token.Start < end || token.Text == "" || s[token.Start:token.End()] != token.Text {
				t.Fatalf("token %+v after offset %d", token, end)
			}
			end = token.End()
		}
		for _, word := range Words(s) {
			if word == "" || len(word) > MaxWordBytes || !utf8.ValidString(word) {
				t.Fatalf("word %q", word)
			}
		}
		OpenHashtag(s, len(s)/2)
	})
}

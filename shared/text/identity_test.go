package text

import (
	"testing"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

func TestIdentityJoinsWhatUnicodeFolds(t *testing.T) {
	folder := cases.Fold()
	for r := range rune(0x20000) {
		// Unicode folds Cherokee to capitals, and we to small letters, which joins the same pairs.
		if !unicode.IsGraphic(r) || unicode.Is(unicode.Cherokee, r) {
			continue
		}
		want := norm.NFC.String(folder.String(norm.NFKC.String(string(r))))
		if got := Identity(string(r)); got != want {
			t.Errorf("Identity(%U) = %+q, want %+q", r, got, want)
		}
	}
	if Identity("Ꭰ") != Identity("ꭰ") {
		t.Error("the two cases of a Cherokee letter differ")
	}
}

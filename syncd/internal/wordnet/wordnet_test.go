package wordnet

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRelate(t *testing.T) {
	db, err := Load(DefaultDir)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		why, a, b string
		want      float32
	}{
		{"synonyms", "car", "automobile", 1},
		{"a regular plural", "automobiles", "car", 1},
		{"an irregular plural", "geese", "goose", 1},
		{"a hypernym", "puppy", "dog", 0.5},
		{"strangers", "car", "cheese", 0},
		{"no word", "car", "zzxq", 0},
	} {
		var got float32
		for _, relation := range db.Relate([]string{c.a, c.b})[0] {
			got += relation.Similarity
		}
		if got != c.want {
			t.Errorf("%s: %s is %v like %s, want %v", c.why, c.a, got, c.b, c.want)
		}
	}
}

// folder writes a database with only nouns, and no lists of irregular forms, which npm's copy lacks too.
func folder(tb testing.TB, index, data string) string {
	dir := tb.TempDir()
	for _, class := range classes {
		for name, content := range map[string]string{"index.": index, "data.": data} {
			if err := os.WriteFile(filepath.Join(dir, name+class.name), []byte(content), 0o600); err != nil {
				tb.Fatal(err)
			}
		}
		index, data = "", ""
	}
	return dir
}

const (
	smallIndex = "  1 a licence\r\nboat n 1 1 @ 1 0 00000010\r\nskiff n 1 1 @ 1 0 00000020\r\n"
	smallData  = "00000010 06 n 01 boat 0 000 | floats\r\n00000020 06 n 01 skiff 0 001 @ 00000010 n 0000 | a small one\r\n"
)

func TestLoad(t *testing.T) {
	db, err := Load(folder(t, smallIndex, smallData))
	if err != nil {
		t.Fatal(err)
	}
	if got := db.Relate([]string{"skiffs", "boat"})[0]; len(got) != 1 || got[0] != (Relation{1, 0.5}) {
		t.Errorf("a skiff is related to %v", got)
	}
	for want, dir := range map[string]string{
		"apt-get install wordnet-base": t.TempDir(),
		"index.noun:1 is not":          folder(t, "boat n 9 0 1 0 00000010\n", smallData),
		"data.noun:2 is not":           folder(t, smallIndex, smallData[:len(smallData)-25]),
	} {
		if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(smallIndex, smallData)
	f.Fuzz(func(t *testing.T, index, data string) {
		db, err := Load(folder(t, index, data))
		if err != nil {
			return
		}
		for _, relation := range db.Relate([]string{"skiff", "boat"})[0] {
			if relation.Word != 1 || relation.Similarity <= 0 || relation.Similarity > 1 {
				t.Errorf("skiff has the relation %v", relation)
			}
		}
	})
}

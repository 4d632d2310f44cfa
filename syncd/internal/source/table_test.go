package source

import (
	"encoding/csv"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const cleanTable = `id,created_at,author,text
1,2024-03-05 14:30:00,ana,"Run, then ""café"" #Köln"
2,2024-03-17 08:05:00,bo,two
`

func TestTablesAsPeopleSaveThem(t *testing.T) {
	clean := readString(t, "a.csv", cleanTable, Options{})
	clean.wantPosts(t, `1|Run, then "café" #Köln|Köln`, "2|two|")
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanTable) }
	separated := func(by string) string { return edit(", ", ", ", ",", by) }
	for name, content := range map[string]string{
		"BOM and CRLF":        "\ufeff" + edit("\n", "\r\n"),
		"CR":                  edit("\n", "\r"),
		"UTF-16 with tabs":    must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(separated("\t"))),
		"semicolons":          separated(";"),
		"sep line":            "sep=|\n" + separated("|"),
		"title rows":          "Tweet,,,\nExported by \"us\" today\nAuthor,ana\n\n" + cleanTable,
		"empty rows":          edit("\n", "\n,,,\n\n"),
		"header case":         edit("id,created_at,author,text", " ID ,Created At,AUTHOR,Tweet Text"),
		"repeated header":     edit("\n2", "\nid,created_at,author,text\n2"),
		"trailing separators": edit("\n", ",\n"),
		"padded cells":        edit(",ana,", ", ana , "),
		"ids as floats":       edit("\n1,", "\n1.0,"),
		"day first":           edit("2024-03-05", "05/03/2024", "2024-03-17", "17/03/2024"),
		"month first":         edit("2024-03-05 14:30:00", "3/5/24 2:30\u202fPM", "2024-03-17 08:05:00", "3/17/24 8:05 AM"),
		"date and time apart": edit("created_at", "date,time", " 14:", ",14:", " 08:", ",08:"),
		"unquoted TSV":        "id\tcreated_at\tauthor\ttext\n1\t2024-03-05 14:30\tana\tRun, then \"café\" #Köln\n2\t2024-03-17 08:05\tbo\ttwo",
	} {
		for _, file := range []string{"a.csv", "stdin"} {
			if r := readString(t, file, content, Options{}); !reflect.DeepEqual(r, clean) {
				t.Errorf("%s, as %s: got %+v", name, file, r)
			}
		}
	}
	windows := must(charmap.Windows1252.NewEncoder().String(cleanTable))
	readString(t, "a.csv", windows, Options{}).wantComplaint(t, "a.csv:2: not UTF-8")
	if r := readString(t, "a.csv", windows, Options{Encoding: "windows-1252"}); !reflect.DeepEqual(r, clean) {
		t.Errorf("windows-1252: got %+v", r)
	}
}

func TestAmbiguousTablesAreErrors(t *testing.T) {
	for content, want := range map[string]string{
		"text,date\na,05/03/2024":              `a.csv:2: the date "05/03/2024" is ambiguous`,
		"text,date\na,2024-03-05 14:30:00 CST": "time zone",
		"text,id\na,1.37765E+18":               "a spreadsheet has rounded the id",
		"id,Nachricht\n1,a":                    `no column "text" among "id, Nachricht"`,
		"1,no header\n2,at all":                "--text-column",
	} {
		r := readString(t, "a.csv", content, Options{})
		if r.wantComplaint(t, want); r.err == nil || len(r.posts) > 0 {
			t.Errorf("%q was read", content)
		}
	}
	readString(t, "stdin", "id,Nachricht\n1,a", Options{}).wantComplaint(t, "--text-column")
	readString(t, "a.csv", cleanTable, Options{Columns: Columns{Label: "topic"}}).wantComplaint(t, `no column "topic"`)
}

func TestNamedColumns(t *testing.T) {
	readString(t, "a", "id;Nachricht;text\n1E+18;hallo;no", Options{Columns: Columns{Text: "nachricht", ID: NoColumn}}).wantPosts(t, "|hallo|")
	readString(t, "a", "7,first\n8,second", Options{Columns: Columns{Text: "2", ID: "1"}}).wantPosts(t, "7|first|", "8|second|")
	readString(t, "a.csv", "Text\nbare, comma\n\"quoted, too\"", Options{}).wantPosts(t, "|bare, comma|", "|quoted, too|")
}

func TestTagCells(t *testing.T) {
	for _, cell := range []string{"golang rust", "#golang #rust", `"golang, rust"`, `"['golang', 'rust']"`, "go lang|rust|123"} {
		readString(t, "a.csv", "text,hashtags\nhi #GoLang #other,"+cell, Options{}).wantPosts(t, "|hi #GoLang #other|GoLang,rust")
	}
	readString(t, "a.csv", "text,hashtags\nhi #a,[]\nhi #b,NaN", Options{}).wantPosts(t, "|hi #a|a", "|hi #b|b")
}

func TestABadRowTakesNoOtherWithIt(t *testing.T) {
	r := readString(t, "a.csv", "id,text\n1,\"left open\n2,fine\n3,bare, comma\n4,\"fine, too\"\n5,\"two\nlines\"\nTotal\n", Options{})
	r.wantPosts(t, "2|fine|", "4|fine, too|", "5|two\nlines|")
	for _, want := range []string{"a.csv:2: a quote is left open", "a.csv:4: 3 cells", "a.csv:8: 1 cells"} {
		r.wantComplaint(t, want)
	}
	readString(t, "a.tsv", "id\ttext\n1\t\"Go\" is a name\n2\t\"open\n3\tlast", Options{}).
		wantPosts(t, `1|"Go" is a name|`, `2|"open|`, "3|last|")
}

func TestAnyTextSurvivesATable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"word", " ", ",", ";", "\t", "|", "\"", "\n", "é", "text", "id"}
	for range 200 {
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = []rune(",;\t|")[random.IntN(4)]
		rows, want := [][]string{{"text", "id"}}, []string{}
		for _, id := range []string{"1", "2", "3"} {
			text := "<"
			for range random.IntN(8) {
				text += pieces[random.IntN(len(pieces))]
			}
			rows, want = append(rows, []string{text + ">", id}), append(want, id+"|"+text+">|")
		}
		check(w.WriteAll(rows))
		readString(t, "a.csv", file.String(), Options{}).wantPosts(t, want...)
	}
}

func TestTimes(t *testing.T) {
	want := time.Date(2024, 3, 17, 14, 30, 0, 0, time.UTC)
	for _, value := range []string{
		"2024-03-17T14:30:00Z", "2024-03-17T20:00:00+05:30", "2024-03-17T15:30:00+0100", "2024-03-17 14:30", "2024/03/17 14:30:00",
		"2024-03-17 14:30:00 UTC", "2024-03-17 15:30:00+01:00", "2024-03-17 14:30 +0000", "Sun Mar 17 14:30:00 +0000 2024",
		"Sun, 17 Mar 2024 14:30:00 GMT", "17 Mar 2024 14:30", "March 17, 2024 2:30 PM", "17-Mar-2024 14:30:00", "17.03.2024 14:30",
		"17.03.24, 14:30", "3/17/2024 2:30:00 PM", "17-03-2024 14:30", "1710685800", "1710685800.0", "1710685800000",
		"1710685800000000", "45368.6041667", "45368,6041667",
	} {
		if got, err := parseTime(value, ""); err != nil || !got.Equal(want) {
			t.Errorf("%s: got %v, %v", value, got, err)
		}
	}
	for value, hour := range map[string]int{"3/17/2024 12:05 AM": 0, "3/17/2024 12:05 PM": 12} {
		if got, err := parseTime(value, ""); err != nil || got.Hour() != hour {
			t.Errorf("%s: got %v, %v", value, got, err)
		}
	}
	for _, value := range []string{"yesterday", "14:30", "12", "31/31/2024", "Mar 17"} {
		if got, err := parseTime(value, ""); err == nil {
			t.Errorf("%s: got %v", value, got)
		}
	}
	if got, _ := parseTime("05/03/2024", MonthFirst); got.Month() != time.May {
		t.Errorf("got %v", got)
	}
}

func FuzzParseTime(f *testing.F) {
	f.Add("March 17, 2024 2:30 PM -0700 (PDT)")
	f.Add("3/17/24 14:30")
	f.Fuzz(func(t *testing.T, value string) {
		if got, err := parseTime(value, DayFirst); err == nil {
			if _, err := got.MarshalText(); err != nil {
				t.Error(err)
			}
		}
	})
}

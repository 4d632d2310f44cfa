package language

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"
)

// A profile is what gives a language away at a glance.
type profile struct {
	code string
	lang whatlanggo.Lang
	// widespread languages are the ones worth guessing for a short post with no common word.
	widespread bool
	letters    string
	words      string
}

const notInLibrary whatlanggo.Lang = -1

var profiles = [...]profile{
	{"en", whatlanggo.Eng, true, "", `the a an and of to in is it for on that this with you i my we our your are be was at
		as have has had from by not but they their he she his her will would can all so just about what when who how if
		or out up more me do no it's i'm don't can't been there than get one day today new love happy thanks thank great
		good time like now us am met men war`},
	{"es", whatlanggo.Spa, true, "ñáíóú", `el la los las un una y o de del en a al que qué es son por para con sin no sí si
		se su sus lo le les me mi te tu nos yo pero más mas como cuando muy ya este esta esto está eso hay ha han he ser
		todo todos hoy gracias porque también tiene tengo estoy soy fue bien día buenos buenas ahora hasta hacer nada
		siempre mucho mejor aquí e
		voy va vamos quiero puedo creo ver vez algo así aunque tan muchas gente vida noche mañana feliz bueno hola sea q`},
	{"pt", whatlanggo.Por, true, "ãõçêôáíóú", `o a os as um uma e ou de do da dos das em no na nos nas ao que é são por para
		pra pro com sem não nao se seu sua me meu minha te eu ele ela você vc mas mais como quando muito já esse essa isso
		este esta está tá ta tô tem ser foi vai tudo todos hoje obrigado porque também bem bom boa dia agora até só
		gente nada sempre melhor aqui q
		vou ver quero acho quem tão assim ainda mesmo demais fazer coisa vida noite feliz estou sou ao pelo pela`},
	{"fr", whatlanggo.Fra, true, "çêèàùœâîôû", `le la les un une et ou de du des en à a au aux que qui est sont par pour avec
		sans ne pas se sa son ses me mon ma mes te tu je il elle on nous vous ils mais plus comme quand très ce cette ces
		ça dans sur y être fait tout tous merci aussi bien si leur ont c' d' j' l' n' qu' s'`},
	{"de", whatlanggo.Deu, true, "äöüß", `der die das den dem des ein eine einen und oder von vom zu zum zur in im an am auf
		aus bei mit nach für ist sind war nicht kein keine ich du er sie es wir ihr mich mir dich dir sich mein meine aber
		auch noch schon nur so wie was wenn dass da dann ja mal doch hat hab habe haben wird kann heute jetzt danke gut
		guten sehr immer man um bin hier mehr alle als morgen
		wieder viel alles nichts gibt geht ganz uns euch bist hast muss will nein nee ne gerade echt einfach eben denn
		gute nacht dank vielen liebe neue sein einem einer bis vor wer wo warum gar sag gern bitte tag leider`},
	{"it", whatlanggo.Ita, true, "àèìòù", `il lo la i gli le un una e è o di del della dei delle da dal in nel nella a al alla
		ai su sul che chi sono per con senza non no se si mi ti ci ne io tu mio mia ma più come quando molto questo questa
		ho ha hanno essere tutto tutti oggi grazie perché anche bene ora solo sempre cosa me te poi l' c' dell' all' un'`},
	{"nl", whatlanggo.Nld, false, "", `de het een en of van in op aan te is zijn was voor met niet geen ik je jij hij ze we
		wij mijn maar ook nog al als dat dit die deze er om bij naar uit heeft heb wordt kan wel weer wat hoe dan nu zo`},
	{"ca", notInLibrary, false, "çàèòíóú·", `el la els les un una i o de del dels en a al als que és són per amb sense no
		es ens hi ho però més com quan molt aquest aquesta això ha han hem ser tot tots avui gràcies perquè també l' d'`},
	{"sv", whatlanggo.Swe, false, "åäö", `och att det som en ett är av för med till den har de inte om i på jag du vi men så kan var från nu här`},
	{"da", whatlanggo.Dan, false, "åæø", `og at det som en et er af for med til den har de ikke om i på jeg du vi men så kan var fra nu her`},
	{"no", whatlanggo.Nob, false, "åæø", `og at å det som en et er av for med til den har de ikke om i på jeg du vi men så kan var fra nå her`},
	{"fi", whatlanggo.Fin, false, "äö", `ja on ei se että oli hän mutta kun niin myös ovat tai jos nyt vain kuin ole olen mitä tämä`},
	{"pl", whatlanggo.Pol, false, "ąćęłńśźżó", `i w z na do nie się to że jest jak ale co po tak za od o a już tylko dla czy mnie ja`},
	{"cs", whatlanggo.Ces, false, "ěřůčšžýáí", `a v se na je že to s z do o i ale jak jsem jsou by pro tak za už co si ve`},
	{"ro", whatlanggo.Ron, false, "ășțâî", `și în de la cu pe un o nu că este sunt din pentru mai ce se să a al`},
	{"tr", whatlanggo.Tur, true, "ğışçöü", `bir ve bu da de için ile ne çok daha ama gibi ben sen o var yok mi en her kadar değil`},
	{"id", whatlanggo.Ind, true, "", `yang dan di ini itu dengan untuk tidak dari ke ada aku saya kamu kita juga bisa sudah akan apa ya yg aja gak lagi`},
	{"fil", whatlanggo.Tgl, false, "", `ang ng mga sa na ko ako ka mo ay at hindi lang naman yung pa si ito siya talaga`},
	{"vi", whatlanggo.Vie, false, "ơưđạảấầậắếềệịọốồộớờợụủứ", `và là của có không tôi cho này một`},
	{"ru", whatlanggo.Rus, true, "ыэё", `и в не на я что с он как это по но а к у из за от так все мы вы для же только был меня`},
	{"uk", whatlanggo.Ukr, true, "іїєґ", `і й в не на я що з він як це по але а до у за від так ми ви для та`},
	{"bg", whatlanggo.Bul, false, "ъ", `и в не на да се е за от че с са ще това като`},
	{"ar", whatlanggo.Arb, true, "ةىيكإأ", `في من على عن مع ما لا ان هذا هذه كل بعد و`},
	{"fa", whatlanggo.Pes, true, "پچژگکی", `و در به از که این را با است من ما`},
	{"ur", whatlanggo.Urd, false, "ٹڈڑںھہےپچگکی", `اور کے میں کی ہے سے کو کا`},
	{"hi", whatlanggo.Hin, true, "", `है हैं के में की और से को का यह पर नहीं भी`},
	{"mr", whatlanggo.Mar, false, "ळ", `आहे आहेत आणि या हे नाही मी`},
}

// A profileSet has a bit for each profile.
type profileSet = uint32

// latinProfiles are those before Russian.
var latinProfiles = profileNamed("ru") - 1

func profileNamed(code string) profileSet {
	for i, p := range profiles {
		if p.code == code {
			return 1 << i
		}
	}
	return 0
}

// clues holds the profiles that have each word and letter.
type clues struct {
	words   map[string]profileSet
	letters map[rune]profileSet
}

var allClues = sync.OnceValue(func() clues {
	c := clues{map[string]profileSet{}, map[rune]profileSet{}}
	for i, p := range profiles {
		for word := range strings.FieldsSeq(p.words) {
			c.words[word] |= 1 << i
		}
		for _, letter := range p.letters {
			c.letters[letter] |= 1 << i
		}
	}
	return c
})

// profilesWithWord also knows a word by an article such as l'.
func profilesWithWord(word []byte) profileSet {
	words := allClues().words
	found := words[string(word)]
	if at := bytes.IndexByte(word, '\''); found == 0 && at >= 0 {
		return words[string(word[:at+1])]
	}
	return found
}

// profilesWithLetters are those that have all the telling letters of a word.
func profilesWithLetters(word []byte) (common profileSet) {
	for _, r := range string(word) {
		if r < utf8.RuneSelf {
			continue
		}
		if found := allClues().letters[r]; common == 0 {
			common = found
		} else if found != 0 {
			common &= found
		}
	}
	return common
}

package offensive

import (
	"slices"
	"strings"
	"sync"

	goaway "github.com/TwiN/go-away"
)

// A word of the library that is in none of these lists must be a whole word.
var wordsByReach = map[reach]string{
	anywhere: `asshole arsehole ballsack bastard biatch bitch blowjob bollock clitoris cocksuck cumshot cunt
		dickhead dildo douchebag dumbass faggot fatass fellatio fuck fudgepacker gangbang handjob hentai jackass jizz
		masturbat nigga nigger nsfw porn pussy pussies raghead rimjob sendnude shemale shit slut suckmy titties titty
		towelhead tranny wanker wetback whitepower whore heilhitler siegheil gasthejews libtard onlyfans
		gilipollas hijodeputa hijoputa hijadeputa mierda putamadre
		caralho filhodaputa buceta
		connard encule filsdepute salope
		arschloch fotze hurensohn scheiss wichser
		cazzo stronz vaffanculo
		блядь блять пизд хуй пидор
		ちんこ まんこ おっぱい セックス 傻逼 操你妈 씨발 شرموط`,
	wholeWord: `beaner boobies chink gook kike milf paki retarded
		cabron maricon pendejo puta puto sudaca viado merda
		merde putain pute bougnoule ficken kanake neger schlampe frocio puttana`,
	// These are also names, or the subjects of news and campaigns: #MobyDick, #SameSexMarriage, #EndRape.
	wholeTag: `anal balls boner butt cock coon cum dick dyke horny incest jerk labia muff naked nazi nipple nips nude nudes
		pedophile penis poop prick rape rapist scrotum sex spic spunk vagina xxx`,
}

// A match inside one of these is none. The first few are the library's own words.
const innocent = `queer flange hoe gyat
	snigger niggard debugger agapornis epornitic
	pussycat pussyfoot pussywillow pussytoes pussyriot pussypaw
	shiitake shittah shittim sushit mishit cushit yamashita kinoshita matsushita morishita takeshita yoshit
	ashita ishita oshita ashite ishite oshite
	crushit finishit publishit smashit trashit wishit assnat craps
	fitbitch bastardiz bastardis whoremember
	salopette scazzo stronzio
	パチンコ ぱちんこ がちんこ ユニセックス エセックス サセックス страхуй`

var termsByOpening = sync.OnceValue(func() *[openings][]term {
	reaches := map[string]reach{}
	for _, word := range slices.Concat(goaway.DefaultProfanities, goaway.DefaultFalseNegatives) {
		reaches[word] = wholeWord
	}
	for r, words := range wordsByReach {
		for word := range strings.FieldsSeq(words) {
			reaches[fold(word)] = r
		}
	}
	var terms [openings][]term
	for word, r := range reaches {
		key := opening(word[0], word[1])
		terms[key] = append(terms[key], term{word, r})
	}
	return &terms
})

var innocentWords = sync.OnceValue(func() []string {
	words := slices.Clone(goaway.DefaultFalsePositives)
	for word := range strings.FieldsSeq(innocent) {
		words = append(words, fold(word))
	}
	return words
})

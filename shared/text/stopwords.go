package text

import "strings"

// Words under three letters are dropped by their length, and apostrophes are gone before the look-up.
const englishStopWords = `about above after again against all also amp and any are arent because been before being
below between both but can cannot cant could couldnt did didnt does doesnt doing dont down during each few for from
further had hadnt has hasnt have havent having hed her here hers herself him himself his how into isnt its itself ive
just let more most mustnt myself nor not off once only other ought our ours ourselves out over own same shant she
should shouldnt some such than that the their theirs them themselves then there these they theyd theyll theyre theyve
this those through too under until very via was wasnt were werent weve what when where which while who whom why will
with wont would wouldnt you youd youll your youre yours yourself yourselves youve`

// One tokenizer serves all languages, so these leave out a word that means something in another:
// German "die" and "war", Spanish "son" and "sin", French "car" and "pour", Dutch "van" and "met".
const (
	spanishStopWords = `algo algunos antes aquí así aunque cada como cómo cual cuando del desde donde ellas ellos entre
eres esa esas ese eso esos esta está estamos están estar estas este esto estos estoy fue hemos les más mientras mis
mucho muchos muy nosotros nuestra nuestras nuestro nuestros otra otras otro otros para pero por porque pues que qué
quien sido sobre somos sus también tanto tiene tienen toda todas todos tus una unas uno unos`
	portugueseStopWords = `ainda aos aqui assim até cada das dela dele depois disso elas ele eles então essa essas esse
esses estão estou foi isso isto mesmo meu meus minha muito nao não nem nós nossa nosso num numa onde pela pelas pra
quando quem seu seus sua suas também tem têm uma você vocês`
	frenchStopWords = `ainsi alors après aussi autre aux avait avec avoir avons cela celle celui cet cette ceux chez
comme dans déjà depuis des donc elles êtes être était ils leur leurs lui mais même mes moi notre nous ont parce
pas peut puis quand quel quelle qui quoi sera ses sommes sont sous suis sur toi tous tout toute toutes très une vos
votre vous`
	germanStopWords = `aber alle auch auf bei beim bis dann das dass dein deine denn der dich diese diesem diesen dieser
dieses doch durch ein eine einem einen einer eines euch für habe haben hatte ich ihm ihn ihr ihre ihren ist jetzt kann
kein keine mein meine mich mir nach nicht noch nur oder ohne schon sehr sich sie sind über und uns unser unsere
vom von vor weil wenn werden wie wieder wir wird wurde zum zur`
	italianStopWords = `abbiamo agli alla allo anche ancora che cioè dalla dalle degli dei della delle dello essere gli
hanno loro nei nel nella nelle noi nostra nostro ogni perché però più può quella quello questa queste questi questo
siamo sono sulla suo tra tutte tutti tutto`
	dutchStopWords = `aan bij dat deze dit een geen hebben heeft het hij maar mijn naar niet nog omdat ook uit voor wij
worden wordt zich zij zijn`
	polishStopWords     = `być był była czy dla jak jego jej jeszcze już która które który nie oraz przez się tego tylko też żeby`
	turkishStopWords    = `bir bunu çok daha değil gibi için ile kadar olan olarak sonra şey veya`
	indonesianStopWords = `adalah akan atau dalam dari dengan ini itu juga karena pada saya sudah tidak untuk`
	russianStopWords    = `без был была были было быть вам вас весь вот все всё всех где даже для его если есть еще ещё или
как когда кто меня мне нас нет них она они оно очень под после потому при себя так там тебя тоже только тут уже чем
что чтобы эта эти это этого этом этот але від вона вони вже щоб`
	arabicStopWords = `إذا إلا إلى الى التي الذي الذين أنا انا أنه انه أيضا بعد بين حتى على عند عندما غير فيه فيها قبل كان
كانت كما لكن لقد منذ هذا هذه هناك ذلك ولا وهو وهي`
	hindiStopWords = `अपने इसके उनके उसके एवं करने किया किसी कुछ गया जैसे तथा नहीं बहुत में रहा रही रहे लिए लेकिन हैं होता`
)

var stopWords = func() map[string]struct{} {
	set := make(map[string]struct{}, 1024)
	for _, words := range []string{
		englishStopWords, spanishStopWords, portugueseStopWords, frenchStopWords, germanStopWords, italianStopWords,
		dutchStopWords, polishStopWords, turkishStopWords, indonesianStopWords, russianStopWords, arabicStopWords,
		hindiStopWords,
	} {
		for word := range strings.FieldsSeq(words) {
			set[word] = struct{}{}
		}
	}
	return set
}()

// IsStopWord reports whether a folded word is too common to say what a post is about.
func IsStopWord(word []byte) bool {
	_, found := stopWords[string(word)]
	return found
}

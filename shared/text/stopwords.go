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

var stopWords = func() map[string]struct{} {
	set := make(map[string]struct{})
	for word := range strings.FieldsSeq(englishStopWords) {
		set[word] = struct{}{}
	}
	return set
}()

// IsStopWord reports whether a folded word is too common to say what a post is about.
func IsStopWord(word []byte) bool {
	_, found := stopWords[string(word)]
	return found
}

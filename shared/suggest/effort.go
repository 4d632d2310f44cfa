package suggest

// How much of the window the method Ranked looks at. These bound a query's time, whatever the window's size.
// Doubling them gains about 0.2 points of hit@3.
const (
	shortlistLength = 64  // candidates that the network sees
	postingsScanned = 150 // of each word, to find the nearest rows
	nearestRows     = 40
	votingPostings  = 32  // of each word or tag, whose tags are candidates
	hotRows         = 60  // the newest, whose tags are candidates for any draft
	smallTally      = 100 // a word with at most so many tags proposes them all
	coinedMost      = 8
	maxSpelled      = 24 // tags that the draft spells, whose companions are candidates
)

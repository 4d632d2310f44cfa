package suggest

// How much of the window the method Ranked looks at. These bound a query's time, whatever the window's size.
// Doubling them gains about 0.2 points of hit@3.
const (
	shortlistLength = 64   // candidates that the network sees
	scannedRows     = 4000 // shared among the draft's words, to find the nearest rows
	nearestRows     = 60
	votingRows      = 400 // shared among the draft's words; their tags are candidates
	companionRows   = 16  // of a tag that the draft has or spells, likewise
	hotRows         = 60  // the newest, whose tags are candidates for any draft
	smallTally      = 100 // a word with at most so many tags proposes them all
	coinedMost      = 8
	maxSpelled      = 24 // tags that the draft spells, whose companions are candidates
)

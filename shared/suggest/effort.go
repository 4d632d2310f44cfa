package suggest

// How much of the window the method Ranked looks at. These bound a query's time, whatever the window's size.
const (
	shortlistLength = 48  // candidates that the network sees
	postingsScanned = 400 // of each word, to find the nearest rows
	votingPostings  = 64  // of each word, whose tags are candidates
	nearestRows     = 100
	hotRows         = 60  // the newest, whose tags are candidates for any draft
	smallTally      = 150 // a word with at most so many tags proposes them all
	coinedMost      = 6
)

package rank

// Signals describe one candidate tag for one draft. Each is scaled to be of the order of 1, and is 0 where
// it has nothing to say. Changing the list changes weightsVersion.
type Signals [signalCount]float32

// The signals, in groups.
const (
	// The draft and the model, the same for all candidates.
	DraftWords = iota
	DraftRarity
	ModelSize
	NearestRow
	NeighborMass
	FreshNeighborMass

	// Over the whole window, how the tag came with each word: naive Bayes and its kin.
	MeanTagGivenWord
	BestTagGivenWord
	SecondTagGivenWord
	Likelihood
	SharpLikelihood
	WordsMet
	WordsGivenTag
	BestWordGivenTag

	// The tags of each word's newest rows.
	LatestOfWords
	RecentOfWords
	FreshOfWords
	FreshWordsMet

	// The tags of the rows nearest by cosine.
	NeighborShare
	CloseNeighborShare
	BestNeighbor
	FreshNeighbors
	RecentNeighbors
	RecentNeighborShare
	BestNeighborAge

	// The tag's own use. Heat has five half-lives.
	Heat
	_
	_
	_
	_
	Uses
	Idleness
	PriorIdleness
	Lifetime

	// How widely the tag is shared.
	Adoptions
	AdoptionShare

	// The tag's letters against the draft's words.
	PhraseWords
	PhraseCapitals
	PhraseRarity
	PhraseMarked
	PhrasePlace
	Acronym
	LettersCovered
	RarestPart
	SharedStem
	TagLength
	Coined

	// The tags that come with those that the draft spells.
	WithSpelledTags
	BestWithSpelledTag

	// What the tag's rows are like, against the draft.
	Cohesion
	Overlap
	OverlapRatio
	RowLengthRatio
	Company

	// The tags that the draft has already.
	WrittenTags
	WithWrittenTags

	// The writer's own posts.
	OwnPosts
	OwnShare
	OwnRecentShare
	OwnLatest
	OwnNeighborShare
	OwnBestNeighbor
	OwnRecentNeighbors

	signalCount
)

// sharedSignals counts the first group.
const sharedSignals = MeanTagGivenWord

// A Group is the signals from First to Last.
type Group struct {
	Name        string
	First, Last int
}

// Groups lists what can be left out, to measure what it adds.
var Groups = []Group{
	{"naive Bayes", MeanTagGivenWord, BestWordGivenTag},
	{"each word's newest posts", LatestOfWords, FreshWordsMet},
	{"nearest posts", NeighborShare, BestNeighborAge},
	{"use and recency", Heat, Lifetime},
	{"authors", Adoptions, AdoptionShare},
	{"letters", PhraseWords, Coined},
	{"companions of spelled tags", WithSpelledTags, BestWithSpelledTag},
	{"the tag's habits", Cohesion, Company},
	{"tags in the draft", WrittenTags, WithWrittenTags},
	{"own posts", OwnPosts, OwnRecentNeighbors},
}

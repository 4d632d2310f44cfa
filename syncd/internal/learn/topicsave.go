package learn

import (
	"hashlight/shared/topicvec"
	"hashlight/shared/window"
	"hashlight/syncd/internal/topics"
)

//go:generate go tool msgp -file $GOFILE -unexported -io=false -tests=false
//msgp:tuple savedTopics savedTopic
//msgp:limit arrays:50000000

// savedTopics is the topics' part of a checkpoint. The rows' vectors follow from it.
type savedTopics struct {
	Posts      int
	First, End uint32
	Vectors    []savedVector
	Described  []savedTopic
}

//msgp:tuple savedVector

type savedVector struct{ Word, Encoded string }

type savedTopic struct {
	ID, Posts   int
	Coherence   float64
	Words, Tags []string
}

// saveTopics runs under the read lock.
func (l *Learner) saveTopics() []byte {
	if l.engine.Topics == nil {
		return nil
	}
	saved := savedTopics{Posts: l.topics.posts, First: l.engine.Topics.First(), End: l.topics.end}
	for id, vector := range l.engine.Topics.Table {
		if word := l.window.Word(uint32(id)).Text; word != "" && len(vector) > 0 {
			saved.Vectors = append(saved.Vectors, savedVector{word, topicvec.Encode(vector)})
		}
	}
	for _, topic := range l.describedTopics() {
		saved.Described = append(saved.Described, savedTopic(topic))
	}
	encoded, _ := saved.MarshalMsg(nil) // appending to a slice cannot fail
	return encoded
}

// restoreTopics runs once a checkpoint's rows are back.
func (l *Learner) restoreTopics(encoded []byte) error {
	if len(encoded) == 0 {
		return nil
	}
	var saved savedTopics
	if _, err := saved.UnmarshalMsg(encoded); err != nil {
		return err
	}
	var table topicvec.Table
	for _, vector := range saved.Vectors {
		if id, found := l.window.FindWord(vector.Word); found {
			table.Set(id, topicvec.Decode(vector.Encoded))
		}
	}
	l.topics.posts, l.topics.end = saved.Posts, saved.End
	for _, topic := range saved.Described {
		l.topics.described = append(l.topics.described, topics.Topic(topic))
	}
	if window.Before(saved.First, l.window.First()) || window.Before(l.window.Next(), saved.First) {
		saved.First = l.window.First()
	}
	l.useTopics(topicvec.NewIndex(table, saved.First))
	return nil
}

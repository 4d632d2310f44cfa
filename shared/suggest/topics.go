package suggest

import "errors"

// Topics is what the methods TH and TV need beside the window.
type Topics struct{}

// topicWork is their working memory.
type topicWork struct{}

func (q *query) scoreTopics() error { return errors.New("this model has no topics") }

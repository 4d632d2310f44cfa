package learn

// TopicConfig says how a learner fits topics.
type TopicConfig struct{}

type topicState struct{}

// startTopics runs once, on a learner with no rows.
func (l *Learner) startTopics() {}

// addTopics runs under the lock, once the window has a new row.
func (l *Learner) addTopics(uint32) {}

// removeTopics runs under the lock, just before a row leaves the window.
func (l *Learner) removeTopics(uint32) {}

// tendTopics runs outside the lock, after each learned post.
func (l *Learner) tendTopics() {}

// saveTopics returns a checkpoint's part. It runs under the read lock.
func (l *Learner) saveTopics() []byte { return nil }

// restoreTopics runs once a checkpoint's rows are back.
func (l *Learner) restoreTopics([]byte) error { return nil }

package replica

import (
	"hashlight/shared/classify"
	"hashlight/shared/model"
	"hashlight/shared/rank"
	"hashlight/shared/suggest"
)

// parts are the model's Parts table, decoded.
type parts struct {
	// ranker is nil where the built-in weights serve.
	ranker     *rank.Network
	classifier *classify.Model
	moderation suggest.Moderation
}

// after returns the parts as a delta would leave them, so that a bad one is found before anything changes.
func (p parts) after(delta *model.Delta) (_ parts, err error) {
	if delta.IsSnapshot() {
		p = parts{}
	}
	for _, part := range delta.Entries[model.Parts] {
		switch part.ID {
		case model.RankerPart:
			p.ranker, err = rank.Decode(part.Value)
		case model.ClassifierPart:
			p.classifier, err = classify.Decode(part.Value)
		case model.BlockedPart:
			p.moderation = suggest.ParseModeration(part.Value)
		}
		if err != nil {
			break
		}
	}
	return p, err
}

package channel

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"hashlight/shared/suggest"
)

// Learned is the number of the version that has no pushed base.
const Learned = 0

// maxVersions bounds the pushed models that are kept to roll back to.
const maxVersions = 10

// A Ledger is what admins have decided about a channel.
type Ledger struct {
	// Stable is served to all clients but the Share percent that get Canary.
	Stable Edition `json:"stable"`
	Canary Edition `json:"canary,omitzero"`
	Share  int     `json:"share,omitempty"`
	// Starter is set until the first real post or pushed model.
	Starter bool `json:"starter,omitempty"`

	Versions []Version `json:"versions,omitempty"`
	// Earlier lists the versions that were stable before, the latest last.
	Earlier    []int              `json:"earlier,omitempty"`
	Pushes     int                `json:"pushes,omitempty"`
	Moderation suggest.Moderation `json:"moderation,omitempty"`
	Restored   Restored           `json:"restored,omitzero"`
}

// An Edition is a version with live rows on top, as clients get it.
type Edition struct {
	Version int    `json:"version"`
	Epoch   uint64 `json:"epoch,string"`
}

// A Version is a pushed model.
type Version struct {
	Number int       `json:"number"`
	Name   string    `json:"name"`
	Pushed time.Time `json:"pushed"`
	Posts  int       `json:"posts"`
	Bytes  int       `json:"bytes"`
	Score  Score     `json:"score"`
	File   string    `json:"file,omitempty"`
}

// Label names the version that an epoch belongs to.
func (l *Ledger) Label(epoch uint64) string {
	switch {
	case l.Share > 0 && epoch == l.Canary.Epoch:
		return Label(l.Canary.Version)
	case l.Starter:
		return "starter"
	}
	return Label(l.Stable.Version)
}

// Label names a version.
func Label(version int) string {
	if version == Learned {
		return "learned"
	}
	return "v" + strconv.Itoa(version)
}

// ParseLabel undoes Label, and also takes a bare number.
func ParseLabel(label string) (int, error) {
	if label == Label(Learned) {
		return Learned, nil
	}
	version, err := strconv.Atoi(strings.TrimPrefix(label, "v"))
	if err != nil {
		return 0, refuse("%q is no version: give one like v2, or %s", label, Label(Learned))
	}
	return version, nil
}

func (l *Ledger) editions() []*Edition {
	if l.Share == 0 {
		return []*Edition{&l.Stable}
	}
	return []*Edition{&l.Stable, &l.Canary}
}

func (l *Ledger) version(number int) (Version, error) {
	at := slices.IndexFunc(l.Versions, func(v Version) bool { return v.Number == number })
	if at < 0 {
		return Version{}, refuse("there is no version %d", number)
	}
	return l.Versions[at], nil
}

func (l *Ledger) owns(file string) bool {
	return file == l.Restored.File || slices.ContainsFunc(l.Versions, func(v Version) bool { return v.File == file })
}

// promote makes an edition the one that all clients get.
func (l *Ledger) promote(edition Edition) {
	const deepestRollback = 100
	if edition.Version != l.Stable.Version {
		l.Earlier = append(l.Earlier[max(0, len(l.Earlier)+1-deepestRollback):], l.Stable.Version)
	}
	l.Stable, l.Starter = edition, false
	l.endRollout()
}

func (l *Ledger) endRollout() { l.Canary, l.Share = Edition{}, 0 }

// add lists a new version, and returns the file of the oldest unused one if that has to make room.
func (l *Ledger) add(version Version) (unusedFile string) {
	if len(l.Versions) == maxVersions {
		at := slices.IndexFunc(l.Versions, func(v Version) bool { return v.Number != l.Stable.Version })
		dropped := l.Versions[at]
		l.Versions, unusedFile = slices.Delete(l.Versions, at, at+1), dropped.File
		l.Earlier = slices.DeleteFunc(l.Earlier, func(number int) bool { return number == dropped.Number })
	}
	l.Versions = append(l.Versions, version)
	return unusedFile
}

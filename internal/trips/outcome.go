package trips

import (
	"fmt"
	"regexp"
	"slices"

	"ridesim/internal/trips/cell"
)

// A fate is what a word in the column of outcomes says of a request.
type fate uint8

const (
	unknownFate fate = iota
	served
	unserved
)

// These match words that cell.Squash has reduced.
var (
	servedWords   = patterns(`TRIP(?:served|completed?|finished|ended|done|droppedoff|success|successful|fulfilled)`)[0]
	unservedWords = regexp.MustCompile(`cancel|declin|reject|expir|timed?out|abandon|abort|fail|missed|notfound|^toodear$|^toofar$|` +
		`^no(?:show|driver|car|cab|taxi|vehicle)|^(?:un|in|not)(?:served|complete|finished|successful|fulfilled|matched|assigned)`)
)

// fateOf reads a word. Once the user has named those for served, no other is unknown.
func (o *Options) fateOf(word string) fate {
	squashed := cell.Squash(word)
	switch {
	case word == "", servedWords.MatchString(squashed), slices.ContainsFunc(o.Served, func(named string) bool { return cell.Key(named) == cell.Key(word) }):
		return served
	case o.Served != nil, unservedWords.MatchString(squashed):
		return unserved
	}
	return unknownFate
}

// fate is [Options.fateOf], but quick for the words of the survey.
func (s *Source) fate(b *batch, word string) fate {
	if f, seen := b.fates[word]; seen {
		return f
	}
	return s.options.fateOf(word)
}

// settleOutcome asks what the words mean if over one row in a hundred has an unknown one. A column
// with no known word is dropped instead, unless the user named it: a "status" may be about anything.
func (s *Source) settleOutcome(b *batch) error {
	b.fates, b.meanings[outcome] = map[string]fate{"": served}, "requests that were not served count as demand"
	values := b.values(outcome)
	var unknown []string
	for _, word := range values {
		if b.fates[word] = s.fate(b, word); b.fates[word] == unknownFate {
			unknown = append(unknown, word)
		}
	}
	if 100*len(unknown) <= len(b.sample) {
		return nil
	}
	allUnknown := len(unknown) == len(values)
	words := slices.Compact(slices.Sorted(slices.Values(unknown)))
	words = words[:min(len(words), 8)]
	if allUnknown && s.options.Columns[outcome.String()] == "" {
		s.Warnings.Add("outcome_unused", "Column %q holds words such as %.40q, so it is not used. If it says which requests were served, name those words with --served.", b.name(outcome), words)
		b.use(outcome, "")
		return nil
	}
	return fmt.Errorf("column %q holds words such as %.40q, which may or may not mean that a rider was served: name those that do with --served WORD,WORD, or take all as served with --column outcome=", b.name(outcome), words)
}

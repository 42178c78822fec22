package trips

import "slices"

// A Sample keeps evenly spaced items of a stream of unknown length: all of
// them if they fit, and otherwise between half of Limit and Limit.
type Sample[T any] struct {
	Limit int
	Items []T

	seen, halvings int
}

// Wants counts the stream's next item, and reports whether to Add it.
func (s *Sample[T]) Wants() bool {
	s.seen++
	return (s.seen-1)&(1<<s.halvings-1) == 0
}

// Add keeps an item.
func (s *Sample[T]) Add(item T) {
	if s.Items = append(s.Items, item); len(s.Items) > s.Limit {
		kept := (len(s.Items) + 1) / 2
		for i := range kept {
			s.Items[i] = s.Items[2*i]
		}
		s.Items, s.halvings = s.Items[:kept], s.halvings+1
	}
}

// Median sorts values and returns the middle one, or 0 if there are none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// Package reuse sizes lists that are filled again and again, with no garbage and no zeroing.
//
// The items that a list gains hold whatever was there before, for the caller to set. While there
// is room only its length is written, which in a hot loop is much quicker than storing a new slice.
package reuse

// Resize gives a list n items, and returns it. It keeps those that it had.
func Resize[T any](list *[]T, n int) []T {
	if n > cap(*list) {
		*list = append((*list)[:cap(*list)], make([]T, n-cap(*list))...)
	}
	*list = (*list)[:n]
	return *list
}

// Extend adds an item to be set in place, which is quicker than building one aside and copying it.
func Extend[T any](list *[]T) *T {
	n := len(*list)
	return &Resize(list, n+1)[n]
}

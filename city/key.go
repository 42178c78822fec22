package city

import "ridesim/internal/exact"

// A Key names one random draw, which is the same on every machine. Its methods
// For(purpose string) and With(n int) derive the keys of further draws.
type Key = exact.Key

// NewKey returns the first key of a seed, for one purpose.
func NewKey(seed int64, purpose string) Key { return exact.NewKey(seed, purpose) }

// Package lists has the one function that package slices lacks.
package lists

// Map is f of each item. It is nil if there are none.
func Map[A, B any](items []A, f func(A) B) []B {
	if len(items) == 0 {
		return nil
	}
	results := make([]B, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

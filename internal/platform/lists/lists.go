// Package lists has the operations on slices that package slices lacks.
package lists

import (
	"iter"
	"slices"
)

// Map converts each item. The result is never nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// TryMap is Map for a conversion that can fail. It stops at the first error.
func TryMap[From, To any](items []From, convert func(From) (To, error)) (_ []To, err error) {
	converted := make([]To, len(items))
	for i, item := range items {
		if converted[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// As converts strings to a type of their own. The result is never nil.
func As[T ~string](texts []string) []T { return Map(texts, func(text string) T { return T(text) }) }

// Filter gives the items that match, in a new slice.
func Filter[T any](items []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item) })
}

// Split parts the items that match from the others.
func Split[T any](items []T, match func(T) bool) (matching, others []T) {
	for _, item := range items {
		if match(item) {
			matching = append(matching, item)
		} else {
			others = append(others, item)
		}
	}
	return matching, others
}

// Count gives the number of items that match.
func Count[T any](items []T, match func(T) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}

// Distinct leaves out each item that an earlier one equals. It is for short lists.
func Distinct[T comparable](items []T) (distinct []T) {
	for _, item := range items {
		if !slices.Contains(distinct, item) {
			distinct = append(distinct, item)
		}
	}
	return distinct
}

// GroupBy gathers the items that share a key. The groups are in the order of their first items.
func GroupBy[T any, Key comparable](items []T, keyOf func(T) Key) (groups [][]T) {
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

// Collect reads a whole sequence, or gives its first error.
func Collect[T any](sequence iter.Seq2[T, error]) (items []T, _ error) {
	for item, err := range sequence {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

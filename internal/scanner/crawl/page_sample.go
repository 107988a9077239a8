package crawl

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// pagesPerGroup is how many pages with the same code and markup are opened.
	pagesPerGroup = 3
	// framesPerSample times Limits.Samples is how many kinds of markup are opened for the same code.
	framesPerSample = 3
)

// PageSample divides the pages that have scripts into those whose scripts are traced in the browser, and the rest.
type PageSample struct {
	// Opened has a page for each distinct code first, so that a budget cuts off the repeats.
	Opened []string
	// Alike have the same code, parameters and structure of markup as a page that is opened. Unlike are beyond the limits.
	Alike, Unlike []string
}

// SamplePages chooses among the surface's routes, which are shallowest first.
func SamplePages(routes []Route, limits Limits) PageSample {
	type choice struct {
		// pages are alike, and the first few are to be opened. rank is 0 for the commonest markup of the first group with its code.
		pages []Route
		rank  int
	}
	var choices []choice
	var sample PageSample
	pages := slices.DeleteFunc(slices.Clone(routes), func(r Route) bool { return r.Scripts == 0 || !r.isPlainGet() || r.As != "" })
	ranks := map[uint64]int{}
	for _, group := range groupBy(pages, func(r Route) string { return fmt.Sprint(r.Scripts, r.Parameters(), r.Reads) }) {
		for i, frame := range byRarity(groupBy(group, func(r Route) uint64 { return r.Frame })) {
			if i >= framesPerSample*limits.Samples {
				sample.Unlike = append(sample.Unlike, addressesOf(frame)...)
				continue
			}
			choices = append(choices, choice{unusualFirst(frame), ranks[frame[0].Scripts]})
			ranks[frame[0].Scripts]++
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.rank, b.rank) })
	for turn := range pagesPerGroup {
		for _, c := range choices {
			if turn < len(c.pages) && len(sample.Opened) < limits.Browsed {
				sample.Opened = append(sample.Opened, c.pages[turn].URL)
			}
		}
	}
	for i, c := range choices {
		if rest := addressesOf(c.pages); i < limits.Browsed {
			sample.Alike = append(sample.Alike, slices.DeleteFunc(rest, func(a string) bool { return slices.Contains(sample.Opened, a) })...)
		} else {
			sample.Unlike = append(sample.Unlike, rest...)
		}
	}
	return sample
}

// unusualFirst begins with one page for each set of ids and classes, since shared code may act on an element that few pages have.
func unusualFirst(pages []Route) []Route {
	var firsts, repeats []Route
	for _, group := range byRarity(groupBy(pages, func(r Route) uint64 { return r.Selectors })) {
		firsts, repeats = append(firsts, group[0]), append(repeats, group[1:]...)
	}
	return append(firsts, repeats...)
}

// byRarity puts the largest group first, and then the others from the smallest.
func byRarity(groups [][]Route) [][]Route {
	bySize := func(a, b []Route) int { return cmp.Compare(len(a), len(b)) }
	slices.SortStableFunc(groups, func(a, b []Route) int { return bySize(b, a) })
	slices.SortStableFunc(groups[1:], bySize)
	return groups
}

// groupBy keeps the order of the routes, within groups and between their first members.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

func addressesOf(routes []Route) []string {
	addresses := make([]string, len(routes))
	for i, route := range routes {
		addresses[i] = route.URL
	}
	return addresses
}

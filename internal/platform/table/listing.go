package table

import (
	"context"

	"assay/internal/platform/lists"
)

// Window selects one page of a list. Pages count from 1.
type Window struct {
	Page, Limit int
}

func (w Window) start() int { return (w.Page - 1) * w.Limit }

// List is the items of one window, and the length of the whole list.
type List[T any] struct {
	Items []T
	Total int
}

// Slice cuts a window from a list that is in memory.
func Slice[T any](all []T, w Window) List[T] {
	start := min(w.start(), len(all))
	return List[T]{Items: all[start:min(start+w.Limit, len(all))], Total: len(all)}
}

// Convert maps a list's items. The result's Items is never nil.
func Convert[From, To any](list List[From], convert func(From) To) List[To] {
	return List[To]{Items: lists.Map(list.Items, convert), Total: list.Total}
}

// ReadWindow reads a window of a query whose total is known, and no row beyond it.
func ReadWindow[T any](ctx context.Context, t Table, query Query, w Window, total int) (List[Record[T]], error) {
	list := List[Record[T]]{Total: total}
	if w.start() >= total {
		return list, nil
	}
	query.Limit = w.start() + w.Limit
	position := 0
	for row, err := range Rows(ctx, t, query) {
		if err != nil {
			return list, err
		}
		if position++; position <= w.start() {
			continue
		}
		record, err := Decode[T](row)
		if err != nil {
			return list, err
		}
		if list.Items = append(list.Items, record); len(list.Items) == w.Limit {
			break
		}
	}
	return list, nil
}

// FilterWindow reads a whole query to count the records that match, and keeps a window of them.
func FilterWindow[T any](ctx context.Context, t Table, query Query, w Window, match func(Record[T]) bool) (List[Record[T]], error) {
	var list List[Record[T]]
	for record, err := range Records[T](ctx, t, query) {
		if err != nil {
			return list, err
		}
		if !match(record) {
			continue
		}
		if list.Total++; list.Total > w.start() && len(list.Items) < w.Limit {
			list.Items = append(list.Items, record)
		}
	}
	return list, nil
}

// Follow loads the full record behind each summary of a list. One that was
// deleted meanwhile is left out.
func Follow[Full, Summary any](ctx context.Context, t Table, summaries List[Record[Summary]],
	keyOf func(Record[Summary]) Key) (List[Full], error) {
	records, err := LoadAll[Full](ctx, t, Convert(summaries, keyOf).Items...)
	return List[Full]{Items: Existing(records), Total: summaries.Total}, err
}

// Existing gives the values of the records that are not absent.
func Existing[T any](records []Record[T]) (values []T) {
	for _, record := range records {
		if record.Exists() {
			values = append(values, record.Value)
		}
	}
	return values
}

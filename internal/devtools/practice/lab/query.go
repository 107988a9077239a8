package lab

import (
	"context"

	"assay/internal/app/demo/bookshop"
)

// Finds reports whether a query gives a row, on an empty database of its own that can attach no file.
func Finds(ctx context.Context, query string, args ...any) bool {
	db, err := bookshop.OpenMemory(ctx)
	if err != nil {
		return false
	}
	defer db.Close()
	return db.QueryRowContext(ctx, query, args...).Scan(new(string)) == nil
}

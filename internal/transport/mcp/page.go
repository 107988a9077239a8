package mcp

import "assay/internal/platform/problem"

const pageSize = 20

type pagination struct {
	Total    int `json:"total"`
	NextPage int `json:"next_page,omitempty" jsonschema:"Absent on the last page."`
}

// pageNumber reads a page that was not given as the first.
func pageNumber(given int) (int, error) {
	const last = 100_000
	if given < 0 || given > last {
		return 0, problem.Invalid("page", "page must be from 1 to %d", last)
	}
	return max(given, 1), nil
}

func paginationOf(page, total int) pagination {
	if page*pageSize < total {
		return pagination{Total: total, NextPage: page + 1}
	}
	return pagination{Total: total}
}

func pageOf[Item any](all []Item, page int) []Item {
	return all[min((page-1)*pageSize, len(all)):min(page*pageSize, len(all))]
}

package export

import (
	"encoding/json"
	"fmt"
	"io"

	"assay/internal/transport/api/wire"
)

type jsonEncoder struct {
	out     io.Writer
	scan    wire.Scan
	written int
}

func (e *jsonEncoder) begin() error {
	return writeJSON(e.out, fmt.Sprintf(`{"format_version":%d,"scan":`, FormatVersion), e.scan, `,"findings":[`)
}

func (e *jsonEncoder) add(found wire.FindingDetail) error {
	e.written++
	return writeJSON(e.out, beforeElement(e.written), found, "")
}

func (e *jsonEncoder) end() error {
	_, err := io.WriteString(e.out, "]}\n")
	return err
}

// beforeElement puts the nth element of an array, counted from 1, on its own line.
func beforeElement(n int) string {
	if n == 1 {
		return "\n"
	}
	return ",\n"
}

// writeJSON writes value between two pieces of literal JSON.
func writeJSON(w io.Writer, before string, value any, after string) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s%s", before, encoded, after)
	return err
}

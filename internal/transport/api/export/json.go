package export

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"assay/internal/transport/api/wire"
)

func writeJSON(out *bufio.Writer, scan wire.Scan, findings findingSequence) error {
	fmt.Fprintf(out, `{"format_version":%d,`, FormatVersion)
	if scan.ID != "" {
		if err := writeValue(out, `"scan":`, scan, ","); err != nil {
			return err
		}
	}
	fmt.Fprint(out, `"findings":[`)
	written := 0
	err := addEach(findings, func(found wire.FindingDetail) error {
		written++
		return writeValue(out, beforeElement(written), found, "")
	})
	if err == nil {
		_, err = out.WriteString("]}\n")
	}
	return err
}

// beforeElement puts the nth element of an array, counted from 1, on its own line.
func beforeElement(n int) string {
	if n == 1 {
		return "\n"
	}
	return ",\n"
}

// writeValue writes value between two pieces of literal JSON.
func writeValue(w io.Writer, before string, value any, after string) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s%s", before, encoded, after)
	return err
}

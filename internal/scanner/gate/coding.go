package gate

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/memory"
)

// maxCodings allows for an application, a proxy and a cache that each compress.
const maxCodings = 3

var errCoding = errors.New("the reply cannot be decompressed")

// readBody gives up to limit+1 bytes of the decompressed body, and leaves the
// header true of what it gives. An error means that this is not the whole content.
func readBody(reply *http.Response, limit int, hold *memory.Hold) ([]byte, error) {
	// After 101 the body is the connection itself, which no context interrupts.
	if reply.StatusCode == http.StatusSwitchingProtocols {
		return nil, nil
	}
	bounded := func(r io.Reader) io.Reader { return io.LimitReader(r, int64(limit)+1) }
	body, codings := bounded(reply.Body), codingsOf(reply.Header)
	if len(codings) == 0 {
		return readCharged(body, hold)
	}
	if _, undone := decoders[codings[0]]; !undone && len(codings) == 1 {
		// Storage services send Brotli unasked. The browser can still use it.
		content, _ := readCharged(body, hold)
		return content, errCoding
	}
	reply.Header.Del("Content-Encoding")
	reply.Header.Del("Content-Length")
	for _, coding := range slices.Backward(codings) {
		decoder := decoders[coding]
		if decoder == nil || len(codings) > maxCodings {
			return nil, errCoding
		}
		coded := bufio.NewReader(body)
		if _, err := coded.Peek(1); errors.Is(err, io.EOF) {
			return nil, nil // The reply to HEAD names a coding too.
		}
		plain, err := decoder(coded)
		if err != nil {
			return nil, errCoding
		}
		// Each layer has the limit, since one may be endless while the next gives nothing.
		body = bounded(plain)
	}
	return readCharged(body, hold)
}

var decoders = map[string]func(*bufio.Reader) (io.Reader, error){"gzip": gunzip, "x-gzip": gunzip, "deflate": inflate}

// codingsOf leaves out what names no compression, such as utf-8, as browsers do.
func codingsOf(header http.Header) []string {
	var codings []string
	for _, value := range header.Values("Content-Encoding") {
		for coding := range strings.SplitSeq(strings.ToLower(value), ",") {
			if coding = strings.TrimSpace(coding); decoders[coding] != nil || coding == "br" || coding == "zstd" {
				codings = append(codings, coding)
			}
		}
	}
	return codings
}

func gunzip(r *bufio.Reader) (io.Reader, error) { return gzip.NewReader(r) }

// inflate takes deflate with zlib's header, as the standard has it, or without, as some servers send it.
func inflate(r *bufio.Reader) (io.Reader, error) {
	if start, _ := r.Peek(2); len(start) == 2 && start[0]&0x0f == 8 && (int(start[0])<<8|int(start[1]))%31 == 0 {
		return zlib.NewReader(r)
	}
	return flate.NewReader(r), nil
}

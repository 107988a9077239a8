// Package har writes a scan's request log as an HTTP Archive, version 1.2.
package har

import (
	"bytes"
	"encoding/json"
	"fmt"

	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/scanmodel/outcome"
)

const (
	// ContentType is the file's media type.
	ContentType = "application/json"
	// MaxBytes bounds the file, so that it fits a Lambda function's reply in base64.
	MaxBytes = 4 << 20
	// headerBytes is kept for all but the entries.
	headerBytes = 4 << 10
)

// Archive is the file.
type Archive struct {
	Log Log `json:"log"`
}

// Log has the format's members, and our own, which begin with an underscore.
type Log struct {
	Version       string            `json:"version"`
	Creator       creator           `json:"creator"`
	Comment       string            `json:"comment"`
	MaxBytes      int               `json:"_maxBytes"`
	OmittedReads  int               `json:"_omittedReads"`
	OmittedWrites int               `json:"_omittedWrites"`
	Entries       []json.RawMessage `json:"entries"`
}

type creator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// File gives the archive of a scan's log. Where that does not fit MaxBytes, the last reads give way first.
func File(owner scan.Scan, sent outcome.RequestLog) (as platform.Download, content []byte, err error) {
	log := Log{
		Version: "1.2", Creator: creator{"Assay", platform.Version}, MaxBytes: MaxBytes,
		OmittedReads: sent.OmittedReads, OmittedWrites: sent.OmittedWrites, Entries: []json.RawMessage{},
	}
	encoded, room := make([]json.RawMessage, len(sent.Entries)), MaxBytes-headerBytes
	for _, reads := range []bool{false, true} {
		for i, request := range sent.Entries {
			if onlyAsks(request) != reads || room < 0 {
				continue
			}
			if encoded[i], err = encode(entryOf(request)); err != nil {
				return as, nil, err
			}
			if room -= len(encoded[i]); room < 0 {
				encoded[i] = nil
			}
		}
	}
	for i, entry := range encoded {
		switch {
		case entry != nil:
			log.Entries = append(log.Entries, entry)
		case onlyAsks(sent.Entries[i]):
			log.OmittedReads++
		default:
			log.OmittedWrites++
		}
	}
	log.Comment = log.describe(owner)
	content, err = encode(Archive{log})
	return platform.Download{ContentType: ContentType, Filename: owner.ID + ".har"}, content, err
}

// onlyAsks tells the requests that the log counts as reads.
func onlyAsks(sent outcome.SentRequest) bool {
	return sent.Effect == outcome.Read || sent.Effect == outcome.Query
}

// encode ends in a line break, which counts for the comma after an entry.
func encode[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

func (l Log) describe(owner scan.Scan) string {
	text := fmt.Sprintf("Requests listed: %d. Omitted: %d reads and %d others. The log keeps the first %d MB of reads and queries, "+
		"and %d MB of other requests, "+
		"each address and body cut at %d KB, in a file of at most %d MB. It has no credentials, and no headers or bodies of replies.",
		len(l.Entries), l.OmittedReads, l.OmittedWrites,
		outcome.MaxLoggedReadBytes>>20, outcome.MaxLoggedWriteBytes>>20, outcome.MaxLoggedText>>10, MaxBytes>>20)
	switch {
	case owner.Run.Snapshot == "":
		return "The scan has saved no log. " + text
	case !owner.Run.Accounted:
		return "The scan began on a version of Assay that kept no log, and what that sent is neither listed nor counted. " + text
	case owner.Run.LostWork:
		return "The scan was interrupted, and what it had sent since its last checkpoint is neither listed nor counted. " + text
	case !owner.Status.Ended():
		return "The scan is running, and this is its log as of its last checkpoint. " + text
	}
	return text
}

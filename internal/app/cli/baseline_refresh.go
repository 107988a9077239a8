package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"assay/internal/platform/english"
	"assay/internal/platform/textfile"
)

// checkRefreshable finds out, before a long scan, whether its baseline can be replaced.
func checkRefreshable(baseline, output string) error {
	if baseline == "" || isScanID(baseline) {
		return usage("--refresh-baseline needs a file in --baseline")
	}
	file, err := os.Stat(baseline)
	if err != nil {
		return usage("--refresh-baseline: %w", err)
	}
	if written, err := os.Stat(output); !file.Mode().IsRegular() || err == nil && os.SameFile(file, written) {
		return usage("--refresh-baseline needs a regular file in --baseline that is not also --output")
	}
	draft, _, err := draftBeside(baseline)
	if err != nil {
		return usage("--refresh-baseline: %w", err)
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// refresh drops a baseline file's stale entries or, unless that is wanted, says how to.
func (b baseline) refresh(out printer, stale map[string]bool, wanted bool) error {
	switch count := english.Count(len(stale), "finding"); {
	case isScanID(b.name), len(stale) == 0 && !wanted:
	case !wanted:
		out.line("%s still lists %s that a fix has outdated. Scan with --refresh-baseline to drop what was fixed.", b.name, count)
	case len(stale) == 0:
		out.line("%s stays as it is: none of its findings was proved fixed.", b.name)
	default:
		if err := dropFindings(b.name, stale); err != nil {
			return fmt.Errorf("%s could not be refreshed: %w", b.name, err)
		}
		out.line("Dropped %s from %s.", count, b.name)
	}
	return nil
}

// dropFindings cuts the findings with these fingerprints out of a file, and leaves every other byte.
func dropFindings(path string, fingerprints map[string]bool) error {
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, err := textfile.Decode(raw)
	if err != nil {
		return err
	}
	if text, err = withoutFindings(text, fingerprints); err != nil {
		return err
	}
	if raw, err = encodingOf(raw).NewEncoder().Bytes([]byte(text)); err != nil {
		return err
	}
	return replaceFile(path, raw)
}

func withoutFindings(text string, fingerprints map[string]bool) (string, error) {
	tokens := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for tokens.StackDepth() != 2 || tokens.StackPointer() != "/findings" {
		if _, err := tokens.ReadToken(); err != nil {
			return "", fmt.Errorf("it has no list of findings: %w", err)
		}
	}
	from := tokens.InputOffset()
	head, kept := text[:from], []string{}
	for ; tokens.PeekKind() != ']'; from = tokens.InputOffset() {
		var entry struct{ Fingerprint string }
		value, err := tokens.ReadValue()
		if err := errors.Join(err, json.Unmarshal(value, &entry)); err != nil {
			return "", err
		}
		if !fingerprints[entry.Fingerprint] {
			end := int(tokens.InputOffset())
			indent := strings.Replace(text[from:end-len(value)], ",", "", 1)
			kept = append(kept, indent+string(value))
		}
	}
	return head + strings.Join(kept, ",") + text[from:], nil
}

// encodingOf tells an encoding by its byte-order mark.
func encodingOf(raw []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte("\ufeff")):
		return unicode.UTF8BOM
	}
	return unicode.UTF8
}

//go:build !race && !awsrig

package acceptance_test

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"io"
	"io/fs"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"assay/internal/platform/porttest"
)

// echoed stands on the site among the secrets. Where it shows, they would.
const echoed = "shelfmark"

// planted is the secrets of a test, by what they are.
type planted struct {
	*testing.T
	secrets map[string]string
}

// plant makes a secret that escaping leaves as it is, so one search finds it in a URL, in HTML and in JSON.
func (p *planted) plant(what string) string {
	p.secrets[what] = rand.Text()[:22] + "27"
	return p.secrets[what]
}

// formsOf gives a secret as it is, escaped, and as part of a base64 text at each of the three offsets.
func formsOf(secret string) []string {
	forms := []string{secret, strings.ToLower(secret), url.QueryEscape(secret), hex.EncodeToString([]byte(secret))}
	for skip := range 3 {
		whole := []byte(secret[skip : skip+(len(secret)-skip)/3*3])
		forms = append(forms, base64.StdEncoding.EncodeToString(whole), base64.URLEncoding.EncodeToString(whole))
	}
	return forms
}

// search fails the test for each secret in content.
func (p *planted) search(where, content string) {
	p.Helper()
	// One pass over content serves for all, since there may be thousands of forms.
	const keyLength = 4
	type sought struct{ what, form string }
	byStart, reported := map[string][]sought{}, map[string]bool{}
	var isStart [1 << 16]bool
	for what, secret := range p.secrets {
		for _, form := range formsOf(secret) {
			byStart[form[:keyLength]], isStart[int(form[0])<<8|int(form[1])] = append(byStart[form[:keyLength]], sought{what, form}), true
		}
	}
	for at := 0; at+keyLength <= len(content); at++ {
		if !isStart[int(content[at])<<8|int(content[at+1])] {
			continue
		}
		for _, s := range byStart[content[at:at+keyLength]] {
			if strings.HasPrefix(content[at:], s.form) && !reported[s.what] {
				reported[s.what] = true
				p.Errorf("the %s is in %s: %q", s.what, where, content[max(0, at-80):min(len(content), at+len(s.form)+20)])
			}
		}
	}
}

var (
	xmlTag     = regexp.MustCompile(`<[^>]*>`)
	pdfLiteral = regexp.MustCompile(`(?s)\((?:\\.|[^\\)])*\)`)
)

// legible adds to a Word or PDF file its text, unpacked, with what a line break has split joined again.
func legible(file []byte) string {
	text := bytes.NewBuffer(bytes.Clone(file))
	if archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file))); err == nil {
		for _, entry := range archive.File {
			part := porttest.Must(fs.ReadFile(archive, entry.Name))
			text.Write(append(xmlTag.ReplaceAll(part, nil), part...))
		}
	} else if bytes.HasPrefix(file, []byte("%PDF-")) {
		pages := bytes.Clone(file)
		for stream := range bytes.SplitSeq(file, []byte("\nstream\n")) {
			if inflated, err := zlib.NewReader(bytes.NewReader(stream)); err == nil {
				pages = append(pages, porttest.Must(io.ReadAll(inflated))...)
			}
		}
		for _, literal := range pdfLiteral.FindAll(pages, -1) {
			text.Write(bytes.ReplaceAll(literal[1:len(literal)-1], []byte{0}, nil)) // UTF-16
		}
	}
	return text.String()
}

package mailtest

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"strings"

	"assay/internal/platform"
)

// Received is a message as a mail program would show it.
type Received struct {
	platform.Message
	Header mail.Header
}

// Read decodes a message with the standard library, which shares nothing with what wrote it.
func Read(raw []byte) (received Received, _ error) {
	parsed, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		return received, err
	}
	to, toErr := mail.ParseAddress(parsed.Header.Get("To"))
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(parsed.Header.Get("Subject"))
	kind, parameters, kindErr := mime.ParseMediaType(parsed.Header.Get("Content-Type"))
	if err := errors.Join(toErr, subjectErr, kindErr); err != nil {
		return received, err
	}
	received.Header, received.To, received.Subject = parsed.Header, to.Address, subject
	received.ID, _, _ = strings.Cut(strings.TrimPrefix(parsed.Header.Get("Message-ID"), "<"), "@")
	if kind == "text/plain" {
		received.Text, err = readText(quotedprintable.NewReader(parsed.Body))
		return received, err
	}
	for parts := multipart.NewReader(parsed.Body, parameters["boundary"]); err == nil; {
		var part *multipart.Part
		if part, err = parts.NextPart(); err == nil {
			err = received.readPart(part)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return received, err
}

func (r *Received) readPart(part *multipart.Part) (err error) {
	if part.FileName() == "" {
		r.Text, err = readText(part)
		return err
	}
	kind, _, _ := strings.Cut(part.Header.Get("Content-Type"), ";")
	r.Attachment = &platform.Attachment{Download: platform.Download{ContentType: kind, Filename: part.FileName()}}
	r.Attachment.Content, err = io.ReadAll(base64.NewDecoder(base64.StdEncoding, part))
	return err
}

func readText(from io.Reader) (string, error) {
	text, err := io.ReadAll(from)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

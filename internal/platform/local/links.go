package local

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"assay/internal/platform"
)

// link is what a token grants.
type link struct {
	platform.Download
	Blob  string `json:"blob"`
	Until int64  `json:"until"`
}

func (b Blobs) sign(payload string) string {
	mac := hmac.New(sha256.New, b.linkKey)
	mac.Write([]byte(payload))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Link implements platform.Blobs.
func (b Blobs) Link(_ context.Context, name string, as platform.Download, lifetime time.Duration) (string, error) {
	grant, err := json.Marshal(link{Download: as, Blob: name, Until: b.clock().Add(lifetime).Unix()})
	payload := base64.RawURLEncoding.EncodeToString(grant)
	return platform.LinkPath + payload + "." + b.sign(payload), err
}

// OpenLink implements platform.Links.
func (b Blobs) OpenLink(token string) (io.ReadCloser, platform.Download, error) {
	var granted link
	payload, signature, _ := strings.Cut(token, ".")
	grant, err := base64.RawURLEncoding.DecodeString(payload)
	signed := err == nil && hmac.Equal([]byte(signature), []byte(b.sign(payload)))
	if !signed || json.Unmarshal(grant, &granted) != nil || b.clock().Unix() >= granted.Until {
		return nil, platform.Download{}, platform.ErrNoBlob
	}
	path, err := b.path(granted.Blob)
	if err != nil {
		return nil, platform.Download{}, err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = platform.ErrNoBlob
	}
	return file, granted.Download, err
}

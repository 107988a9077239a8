package webhook

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/domain/notify"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
)

// envelope is the payload of an event about a scan or a report.
type envelope[Data any] struct {
	Event     notify.Kind `json:"event"`
	Timestamp time.Time   `json:"timestamp"`
	Data      Data        `json:"data"`
}

type scanData struct {
	ScanID        string        `json:"scan_id"`
	Status        scan.Status   `json:"status"`
	FindingsCount findingsCount `json:"findings_count"`
	Complete      bool          `json:"complete"`
	DryRun        bool          `json:"dry_run,omitempty"`
	Warnings      []string      `json:"warnings"`
}

type findingsCount struct {
	Critical int `json:"critical"`
	High     int `json:"high"`
	Medium   int `json:"medium"`
	Low      int `json:"low"`
}

type reportData struct {
	ScanID   string          `json:"scan_id"`
	ReportID string          `json:"report_id"`
	Format   report.Format   `json:"format"`
	Template report.Template `json:"template"`
}

// findingPayload has no envelope.
type findingPayload struct {
	Event     notify.Kind `json:"event"`
	ScanID    string      `json:"scan_id"`
	Finding   findingData `json:"finding"`
	Timestamp time.Time   `json:"timestamp"`
}

type findingData struct {
	ID       string           `json:"id"`
	Title    string           `json:"title"`
	Severity finding.Severity `json:"severity"`
	Score    float64          `json:"cvss_score"`
	Endpoint string           `json:"endpoint"`
}

func unsignedBody(e notify.Event) ([]byte, error) {
	at := e.At.UTC()
	if f := e.Finding; f != nil {
		return json.Marshal(findingPayload{e.Kind, e.ScanID, findingData{f.ID, f.Title, f.Severity, f.Score, f.Path}, at})
	}
	if r := e.Report; r != nil {
		return json.Marshal(envelope[reportData]{e.Kind, at, reportData{e.ScanID, r.ID, r.Format, r.Template}})
	}
	counts := findingsCount{e.Scan.Counts.Critical, e.Scan.Counts.High, e.Scan.Counts.Medium, e.Scan.Counts.Low}
	return json.Marshal(envelope[scanData]{e.Kind, at,
		scanData{e.ScanID, e.Scan.Status, counts, e.Scan.Complete, e.Scan.DryRun, append([]string{}, e.Scan.Warnings...)}})
}

// signedBody adds a last member, which signs the body as it is without that member.
func signedBody(event notify.Event, secret string) ([]byte, error) {
	body, err := unsignedBody(event)
	if err != nil {
		return nil, err
	}
	signature := sign([]byte(secret), body)
	return fmt.Appendf(bytes.TrimSuffix(body, []byte("}")), `,"signature":"sha256=%x"}`, signature), nil
}

// signHeaders sets those of Standard Webhooks.
func signHeaders(header http.Header, id string, at time.Time, body []byte, secret string) {
	timestamp := strconv.FormatInt(at.Unix(), 10)
	signature := sign(standardKey(secret), fmt.Appendf(nil, "%s.%s.%s", id, timestamp, body))
	header.Set("Webhook-Id", id)
	header.Set("Webhook-Timestamp", timestamp)
	header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(signature))
}

// standardKey decodes a secret in the standard's form, as its libraries do. Any other is its own key.
func standardKey(secret string) []byte {
	if encoded, ok := strings.CutPrefix(secret, scan.StandardSecretPrefix); ok {
		if key, err := base64.StdEncoding.DecodeString(encoded); err == nil && len(key) > 0 {
			return key
		}
	}
	return []byte(secret)
}

func sign(key, message []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	return mac.Sum(nil)
}

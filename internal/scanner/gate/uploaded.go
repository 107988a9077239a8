package gate

import (
	"slices"
	"strings"
)

// NoteUploaded records the address at which a file of the scan's was found, so that the result can list it.
func (g *Gate) NoteUploaded(address string) {
	g.redactor.Spare(address)
	listed := g.redactor.Text(address)
	listed = strings.ToValidUTF8(listed[:min(len(listed), maxListedURL)], "")
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.activity.Uploaded) < maxWriteRows && !slices.Contains(g.activity.Uploaded, listed) {
		g.activity.Uploaded = append(slices.Clip(g.activity.Uploaded), listed)
	}
}

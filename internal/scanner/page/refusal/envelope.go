package refusal

import (
	"encoding/json"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

const (
	// envelopeMembers are a status, a code, a message and the place for data.
	envelopeMembers = 4
	// longestError spares a long reply from being decoded.
	longestError = 4096
)

var failedStatus = lexicon.MustPattern("errors", "failed_status")

// IsError is InJSON, and also true of an envelope whose status member says that the request failed. It takes in
// "not found", so it says that a reply has no data, and not that a request's values were refused.
func IsError(reply *endpoint.Response) bool {
	var members map[string]json.RawMessage
	if len(reply.Body) > longestError || !strings.Contains(reply.MediaType(), "json") || json.Unmarshal(reply.Body, &members) != nil {
		return false
	}
	for name, value := range members {
		// A record may have a failed state too, but it has an id, or more to say.
		if len(members) <= envelopeMembers && members["id"] == nil && failedStatus.MatchString(name+":"+string(value)) {
			return true
		}
	}
	return InJSON(reply)
}

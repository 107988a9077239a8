package account

import (
	"encoding/json"
	"fmt"

	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
)

// ErrChanged refuses a caller who decided on a state that is no longer there.
var ErrChanged = problem.New(problem.InvalidState,
	"nothing was done, because this has changed since the page was loaded: check it as it is now, and try again")

// VersionOf gives a text that changes whenever one of the values does.
func VersionOf(values ...any) string {
	data, err := json.Marshal(values)
	if err != nil {
		panic(fmt.Sprintf("account: %T has no version: %v", values, err))
	}
	return ids.Digest(string(data))
}

// Saw gives ErrChanged if the caller was shown another version. An operation asks between its read and its conditional write.
func (c Caller) Saw(version string) error {
	if c.Shown != "" && c.Shown != version {
		return ErrChanged
	}
	return nil
}

package endpoint

import "slices"

// CommonHeaders are the inputs that any page may read, although it asks for none of them.
var CommonHeaders = []string{"Referer", "User-Agent", "X-Forwarded-For"}

// IsCommonHeader tells those from the headers that a script or a description gives a request.
func (in Input) IsCommonHeader() bool {
	return in.In == Header && slices.Contains(CommonHeaders, in.Name)
}

package endpoint

import (
	"regexp"
	"strconv"
)

// nameEnding matches what an input's name has beyond its field's.
var nameEnding = regexp.MustCompile(`(?:` + regexp.QuoteMeta(fileNameEnding) + `)?( \(\d+\))?$`)

// Field gives the name under which the input is sent: row[] for "row[] (2)", and photo for "photo (filename)".
func (in Input) Field() string { return nameEnding.ReplaceAllString(in.Name, "") }

// IsRepeat reports whether the input is a member of a repeated name, other than the first.
func (in Input) IsRepeat() bool { return nameEnding.FindStringSubmatch(in.Name)[1] != "" }

// numbered names the members of a repeated name apart: row[], row[] (2), row[] (3). It passes over a name that another field has.
func numbered(fields []field) []field {
	taken, last := make(map[string]bool, len(fields)), map[string]int{}
	for _, f := range fields {
		taken[f.name] = true
	}
	for i, f := range fields {
		if last[f.name] == 0 {
			last[f.name] = 1
			continue
		}
		for taken[fields[i].name] {
			last[f.name]++
			fields[i].name = f.name + " (" + strconv.Itoa(last[f.name]) + ")"
		}
	}
	return fields
}

package instructions

import (
	"regexp"
	"strings"

	"assay/internal/scanmodel/spec"
)

var (
	ruleRow     = regexp.MustCompile(`^[\s|:-]+$`)
	valueColumn = english("value_column")
	noteColumn  = english("note_column")
)

func isRow(text string) bool { return strings.HasPrefix(text, "|") }

func cellsOf(row string) []string {
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = unquote(strings.TrimSpace(cell))
	}
	return cells
}

// rowData reads a row of a table that has a name and a value in each row, or else a name over each column.
func rowData(columns, cells []string) []spec.Datum {
	const longestName = 60
	var data []spec.Datum
	add := func(name, value string) {
		if name != "" && len(name) <= longestName && strings.ContainsFunc(value, isLetterOrDigit) {
			data = append(data, spec.Datum{Name: name, Value: value, Secret: secretName.MatchString(name)})
		}
	}
	namesSecret := len(columns) > 1 && secretName.MatchString(cells[0]) && !secretName.MatchString(columns[1])
	if len(cells) > 1 && (len(columns) < 2 || valueColumn.MatchString(columns[1]) || namesSecret) {
		add(cells[0], cells[1])
		return data
	}
	for i, cell := range cells[:min(len(cells), len(columns))] {
		if len(columns[i]) <= longestName && !noteColumn.MatchString(columns[i]) {
			add(columns[i], cell)
		}
	}
	return data
}

func (r *reader) readRow(l, next line) {
	under, cells := r.topic().kindFor(l), cellsOf(l.text)
	isHeader := r.columns == nil && isRow(next.text) && ruleRow.MatchString(next.text)
	switch {
	case ruleRow.MatchString(l.text):
	case under != testData && under != credentials && isHeader:
		r.addContext(l.text)
	case under != testData && under != credentials:
		r.readSentence(l.text, under)
	case isHeader:
		r.columns = cells
	default:
		data := rowData(r.columns, cells)
		r.addData(data)
		if len(data) == 1 && len(cells) == 2 && isAddress(data[0]) {
			r.settled[patternOf(data[0].Value)] = true
		}
		if isPair := len(data) == 1 && len(cells) == 2 && data[0].Name == cells[0]; !isPair && len(data) < len(cells) {
			r.addContext(l.text)
		}
	}
}

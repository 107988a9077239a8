package dashboard

import (
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

func listInputs(c *call) (reply, error) {
	s, coverage, err := c.Scans.Coverage(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	data := struct {
		table.List[outcome.InputCoverage]
		Extent  scan.Extent
		Classes []Option
	}{Extent: scan.ExtentOf(s, coverage)}
	for _, class := range coverage.Classes {
		if class.Inputs.Total > 0 {
			data.Classes = append(data.Classes, Option{class.Name, names.Of(class.Name)})
		}
	}
	if coverage.Inputs != nil {
		filter := scan.InputFilter{Status: outcome.InputStatus(c.query("status")), Class: c.query("class")}
		data.List, err = c.Scans.Inputs(c.ctx, c.caller, s.ID, filter, c.window())
	}
	return show("inputs", "Inputs of "+titleOf(s), tabOf(s, data)), err
}

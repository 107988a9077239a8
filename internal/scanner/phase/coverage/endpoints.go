package coverage

import (
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/phase/recon"
	"assay/internal/scanner/portscan"
)

// Endpoints lists the routes and then the services, redacted.
func Endpoints(target *phase.Target, surface recon.Surface) []outcome.Endpoint {
	redactor := target.Gate.Redactor()
	endpoints := make([]outcome.Endpoint, len(surface.Routes))
	for i, route := range surface.Routes {
		inputs := make([]outcome.Input, len(route.Inputs))
		for j, in := range route.Inputs {
			inputs[j] = outcome.Input{In: string(in.In), Name: redactor.Name(in.Name)}
		}
		endpoints[i] = outcome.Endpoint{
			Method: route.Method, URL: redactor.Text(route.URL), Path: redactor.Name(route.Route),
			Inputs: inputs, Status: route.Baseline.Status, NotTested: redactor.Name(route.NotTested),
			SeenBy: []string{target.Users[0].Name},
		}
		endpoints[i].Effect = target.Gate.Judge(route.Request()).Effect
		if refusal := holdOf(target, route); refusal != nil {
			endpoints[i].AllowWrite = refusal.AllowWrite
		}
		endpoints[i].Operation = redactor.Name(route.Operation)
		if i < len(surface.Seen) {
			endpoints[i].SeenBy = seenBy(surface.Seen[i])
		}
	}
	for _, service := range surface.Services {
		address := "tcp://" + portscan.Address(target.Config.Target, service.Port)
		endpoints = append(endpoints, outcome.Endpoint{Method: portscan.Method, URL: address, Path: service.Name(), Inputs: []outcome.Input{}})
	}
	return endpoints
}

func seenBy(seen []check.Seen) []string {
	var names []string
	for _, s := range seen {
		if !s.Denied {
			names = append(names, s.User)
		}
	}
	return names
}

// holdOf gives the refusal of a route that the write policy holds, or nil.
func holdOf(target *phase.Target, route crawl.Route) *gate.RefusedError {
	if route.NotTested == "" {
		return nil
	}
	if refusal := target.Users.Of(route.As).Gate.Refusal(route.Request()); refusal != nil && refusal.AllowWrite != "" {
		return refusal
	}
	return nil
}

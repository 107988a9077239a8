package scanner

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/portscan"
)

func (s *Scan) triesPorts() bool { return s.cfg.Type == spec.Network || s.cfg.Type == spec.Full }

func (s *Scan) pendingPorts() []unit {
	var units []unit
	for _, port := range s.state.Ports {
		tried := func() { s.state.Ports = slices.DeleteFunc(s.state.Ports, func(p uint16) bool { return p == port }) }
		units = append(units, unit{
			giveUp: func(error) { tried() },
			run: func(ctx context.Context) (func(), error) {
				service, err := portscan.Identify(ctx, s.gate, s.cfg.Target, port)
				if stop := interruption(ctx, err); stop != nil {
					return nil, stop
				}
				return func() {
					if tried(); err == nil {
						s.state.Services = append(s.state.Services, service)
						slices.SortFunc(s.state.Services, func(a, b portscan.Service) int { return cmp.Compare(a.Port, b.Port) })
					}
				}, nil
			},
		})
	}
	return units
}

func (s *Scan) serviceProducts() []string {
	var products []string
	for _, service := range s.state.Services {
		if service.Product != "" && !slices.Contains(products, service.Product) && !slices.Contains(s.state.Technologies, service.Product) {
			products = append(products, service.Product)
		}
	}
	return products
}

func (s *Scan) serviceEndpoints() []outcome.Endpoint {
	var endpoints []outcome.Endpoint
	for _, service := range s.state.Services {
		endpoints = append(endpoints, outcome.Endpoint{
			Method: portscan.Method, URL: "tcp://" + portscan.Address(s.cfg.Target, service.Port), Path: service.Name(), Inputs: []outcome.Input{},
		})
	}
	return endpoints
}

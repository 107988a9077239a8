package recon

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/scanner/phase"
	"assay/internal/scanner/portscan"
)

func (p *Phase) pendingPorts() []phase.Unit {
	var units []phase.Unit
	for _, port := range p.state.Ports {
		tried := func() { p.state.Ports = slices.DeleteFunc(p.state.Ports, func(p uint16) bool { return p == port }) }
		units = append(units, phase.Unit{
			GiveUp: func(error) { tried() },
			Run: func(ctx context.Context) (func(), error) {
				service, err := portscan.Identify(ctx, p.target.Gate, p.target.Config.Target, port)
				if stop := phase.Interruption(ctx, err); stop != nil {
					return nil, stop
				}
				return func() {
					if tried(); err == nil {
						p.state.Services = append(p.state.Services, service)
						slices.SortFunc(p.state.Services, func(a, b portscan.Service) int { return cmp.Compare(a.Port, b.Port) })
					}
				}, nil
			},
		})
	}
	return units
}

func (p *Phase) serviceProducts() []string {
	var products []string
	for _, service := range p.state.Services {
		if service.Product != "" && !slices.Contains(products, service.Product) && !slices.Contains(p.state.Technologies, service.Product) {
			products = append(products, service.Product)
		}
	}
	return products
}

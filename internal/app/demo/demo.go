// Package demo is what assay demo scans: a site with deliberate flaws, and what the service needs to scan it.
package demo

import (
	"errors"
	"os"
	"strings"

	"assay/internal/app/demo/bookshop"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/spec"
)

// Demo is a running site and an empty data folder.
type Demo struct {
	Site *bookshop.Site
	Dir  string
	// Settings allow the site as a target, and nothing else.
	Settings service.Settings
}

// Start serves the site on loopback until Close.
func Start() (d Demo, err error) {
	if d.Site, err = bookshop.Start(bookshop.Options{}); err != nil {
		return d, err
	}
	d.Settings.AllowTargets, err = netguard.ParseRules([]string{strings.TrimPrefix(d.Site.URL, "http://")})
	if err == nil {
		d.Dir, err = os.MkdirTemp("", "assay-demo-")
	}
	if err != nil {
		return d, errors.Join(err, d.Close())
	}
	return d, nil
}

// Request is a quick scan of the site, as one of its members.
func (d Demo) Request() scan.Request {
	return scan.Request{
		Target: d.Site.URL, Name: "Demo", Mode: spec.Quick, AllowWrites: bookshop.AllowWrites(), Limits: spec.Limits{RequestsPerSecond: 1000},
		Authentication: &spec.Authentication{Type: spec.AuthBearer, Token: d.Site.Token},
	}
}

// Close stops the site and removes the folder.
func (d Demo) Close() error {
	d.Site.Close()
	return os.RemoveAll(d.Dir)
}

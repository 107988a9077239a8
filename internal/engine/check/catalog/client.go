package catalog

import (
	"assay/internal/engine/check"
	"assay/internal/engine/check/dom"
	"assay/internal/engine/check/socket"
	"assay/internal/engine/check/storage"
	"assay/internal/engine/check/xss"
)

func clientSide() []check.Check {
	return []check.Check{xss.Stored(), dom.XSS(), dom.Messages(), dom.Redirect(), socket.Origin(), socket.Authentication(), storage.Check()}
}

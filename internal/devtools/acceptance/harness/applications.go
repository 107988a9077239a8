package harness

import (
	"assay/internal/domain/scan"
	"assay/internal/transport/api/wire"
)

// SaveApplication creates an application.
func (u User) SaveApplication(request any) wire.ApplicationDetail {
	u.T.Helper()
	return Data[wire.ApplicationDetail](u.Do("POST /applications", request).Is(201))
}

// Application reads an application.
func (u User) Application(id string) wire.ApplicationDetail {
	u.T.Helper()
	return Data[wire.ApplicationDetail](u.Get("/applications/" + id))
}

// ScanApplication scans an application to completion, and returns the scan's id.
func (u User) ScanApplication(id string) string {
	u.T.Helper()
	return u.Await(Data[wire.Scan](u.Do("POST /applications/"+id+"/scans", nil).Is(201)).ID, scan.Completed).ID
}

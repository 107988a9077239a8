package wire

import (
	"time"

	"assay/internal/domain/target"
)

// Target is a host that the account has claimed.
type Target struct {
	ID           string             `json:"id"`
	Host         string             `json:"host"`
	Environment  target.Environment `json:"environment" enum:"production,test"`
	Status       string             `json:"status" enum:"pending,verified,lapsed"`
	Verified     bool               `json:"verified"`
	VerifiedBy   target.Method      `json:"verified_by,omitempty" enum:"dns,file"`
	VerifiedAt   *time.Time         `json:"verified_at"`
	Token        string             `json:"token" doc:"Publish it in one of the two places under verification."`
	Verification Places             `json:"verification"`
	Ceilings     target.Ceilings    `json:"ceilings"`
	CreatedAt    time.Time          `json:"created_at"`
}

// Places is where a target's token can be published.
type Places struct {
	DNSName string `json:"dns_name,omitempty" doc:"A TXT record of this name covers subdomains and every port."`
	FileURL string `json:"file_url" doc:"A file here, over HTTPS or HTTP, covers this web server."`
}

// TargetOf shows a target.
func TargetOf(t target.Target) Target {
	shown := Target{
		ID: t.ID, Host: t.Name(), Environment: t.Environment, Status: "pending", Token: t.Token, Ceilings: t.Ceilings,
		Verification: Places{DNSName: t.DNSName(), FileURL: t.FileURLs()[0]}, CreatedAt: t.CreatedAt.Truncate(time.Second),
	}
	if v := t.Verification; v != nil {
		shown.Status, shown.Verified, shown.VerifiedBy, shown.VerifiedAt = "verified", !v.Lapsed, v.Method, &v.At
		if v.Lapsed {
			shown.Status = "lapsed"
		}
	}
	return shown
}

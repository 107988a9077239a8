package acceptance_test

import (
	"testing"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func TestARecordOnADNSServerVerifiesADomainAndItsSubdomains(t *testing.T) {
	t.Parallel()
	var zone nettest.World
	service := harness.StartLocal(t, func(config *local.Config) { config.Network.Resolver = zone.ServeDNS(t) })
	user, site := service.NewUserOn(account.Enterprise, account.Limits{}), harness.NewLeakySite(t, harness.Leaks{})
	// The address is never dialled: the service's dialer passes it to the site, or refuses it.
	const public = "93.184.216.34"
	zone.SetHost("shop.acme.example", public)
	zone.SetHost("shop.notacme.example", public)
	service.World.Route(public+":80", site.URL[len("http://"):])

	added := harness.Data[wire.Target](user.Do("POST /targets", `{"host": "acme.example"}`).Is(201))
	verify, ofSubdomain := "POST /targets/"+added.ID+"/verify", scan.Request{Target: "http://shop.acme.example"}
	user.Do(verify, nil).Refused(403, problem.TargetNotAuthorized, "no TXT record")
	zone.SetTXT(added.Verification.DNSName, "v=spf1 -all", added.Token+"x")
	user.Do(verify, nil).Refused(403, problem.TargetNotAuthorized, "no TXT record")
	user.Do("POST /scans", ofSubdomain).Refused(403, problem.TargetNotAuthorized)

	zone.SetTXT(added.Verification.DNSName, "v=spf1 -all", added.Token)
	if verified := harness.Data[wire.Target](user.Do(verify, nil).Is(200)); !verified.Verified || verified.VerifiedBy != "dns" {
		t.Errorf("the target is %+v", verified)
	}
	user.Do("POST /scans", scan.Request{Target: "http://shop.notacme.example"}).Refused(403, problem.TargetNotAuthorized)
	user.Cancel(user.Start(ofSubdomain).ID)
}

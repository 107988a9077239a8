package share

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

const (
	maxDomains = 50
	maxAddress = 254
)

var (
	domainName = regexp.MustCompile(`^[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})+$`)
	// mailbox leaves out quotes, "%" and "!", with which some servers pass mail on to another domain.
	mailbox = regexp.MustCompile(`^[a-z0-9_'+=&-]+(\.[a-z0-9_'+=&-]+)*$`)
)

func asciiDomain(text string) (string, bool) {
	domain, err := idna.Lookup.ToASCII(text)
	return domain, err == nil && len(domain) < maxAddress && domainName.MatchString(domain)
}

func parseDomains(asked []string) (domains []string, _ error) {
	if len(asked) > maxDomains {
		return nil, problem.Invalid("allowed_domains", "has more than %d domains", maxDomains)
	}
	for i, text := range asked {
		domain, ok := asciiDomain(strings.TrimPrefix(strings.TrimSpace(text), "@"))
		if !ok {
			return nil, problem.Invalid(fmt.Sprintf("allowed_domains[%d]", i), "%q is not a domain such as example.com", problem.Excerpt(text))
		}
		domains = append(domains, domain)
	}
	return lists.Distinct(domains), nil
}

// parseAddress gives the one spelling of a bare e-mail address that is both judged and written to.
func parseAddress(text string) (string, bool) {
	name, host, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "@")
	domain, ok := asciiDomain(host)
	address := name + "@" + domain
	return address, ok && mailbox.MatchString(name) && len(address) <= maxAddress
}

// allows takes an address from parseAddress.
func (l Link) allows(address string) bool {
	_, host, _ := strings.Cut(address, "@")
	return slices.Contains(l.Recipients, address) ||
		slices.ContainsFunc(l.AllowedDomains, func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) })
}

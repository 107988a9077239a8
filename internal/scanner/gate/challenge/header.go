package challenge

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
)

// offer is one challenge of a WWW-Authenticate header, which may hold several.
type offer struct {
	scheme string
	// parts are its parameters, or its one token.
	parts []string
}

var (
	listMember = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^,"])+`)
	parameter  = regexp.MustCompile(`^[\w*-]+\s*=`)
)

func offers(resp *endpoint.Response) []offer {
	var all []offer
	for _, line := range resp.Header.Values("WWW-Authenticate") {
		for _, member := range listMember.FindAllString(line, -1) {
			if member = strings.TrimSpace(member); member != "" && !parameter.MatchString(member) {
				var scheme string
				scheme, member, _ = strings.Cut(member, " ")
				all = append(all, offer{scheme: scheme})
			}
			if member != "" && len(all) > 0 {
				all[len(all)-1].parts = append(all[len(all)-1].parts, strings.TrimSpace(member))
			}
		}
	}
	return all
}

func offerOf(resp *endpoint.Response, scheme string) (offer, bool) {
	for _, o := range offers(resp) {
		if strings.EqualFold(o.scheme, scheme) {
			return o, true
		}
	}
	return offer{}, false
}

func withAuthorization(header http.Header, value string) http.Header {
	header = header.Clone()
	header.Set("Authorization", value)
	return header
}

// withCookies adds those that came with a challenge: a server may keep its nonce in one, and a load balancer its choice.
func withCookies(header http.Header, challenge *endpoint.Response) http.Header {
	for _, line := range challenge.Header.Values("Set-Cookie") {
		set, err := http.ParseSetCookie(line)
		if err != nil || set.Value == "" {
			continue
		}
		pairs := slices.DeleteFunc(strings.Split(header.Get("Cookie"), "; "), func(pair string) bool {
			return pair == "" || strings.HasPrefix(pair, set.Name+"=")
		})
		header = header.Clone()
		header.Set("Cookie", strings.Join(append(pairs, set.Name+"="+set.Value), "; "))
	}
	return header
}

package authorization

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/diff"
)

// shortestName keeps a name such as "ann" from being found in any text.
const shortestName = 6

var (
	nameMember  = lexicon.MustPattern("checks", "login_name_member")
	idClaim     = lexicon.MustPattern("checks", "id_claim")
	adminClaim  = lexicon.MustPattern("checks", "admin_claim")
	adminName   = lexicon.MustPattern("checks", "admin_name")
	personalTag = regexp.MustCompile(`[@._\d]`)
)

// loginNames gives the names by which a user logs in.
func loginNames(u check.User) []string {
	if u.Authentication == nil {
		return nil
	}
	names := []string{u.Authentication.Username}
	for _, m := range nameMember.FindAllSubmatch(spec.Unquoted(u.Authentication.Body), -1) {
		names = append(names, string(m[1]))
	}
	return names
}

// mentions reports whether content names the user in a way that no normal text would.
func mentions(content diff.Content, u check.User) bool {
	for fragment := range content {
		if slices.ContainsFunc(loginNames(u), func(name string) bool {
			return len(name) >= shortestName && personalTag.MatchString(name) && strings.Contains(fragment.Text, name)
		}) {
			return true
		}
	}
	return false
}

// claims gives the payload of the user's token, or nil if that is no JWT.
func claims(u check.User) json.RawMessage {
	parts := strings.Split(u.Gate.Session().Bearer(), ".")
	if len(parts) != 3 {
		return nil
	}
	payload, _ := base64.RawURLEncoding.DecodeString(parts[1]) // What is no JWT has no claims.
	return payload
}

// ownIDs gives every value in the user's token that may be the user's id.
func ownIDs(u check.User) []string {
	var ids []string
	for _, m := range idClaim.FindAllSubmatch(claims(u), -1) {
		ids = append(ids, string(m[1]))
	}
	return ids
}

// IsUnprivileged reports whether nothing suggests that the user has wider rights. The scan's own user has no stated role.
func IsUnprivileged(u check.User) bool {
	return u.Authentication != nil && u.Role.IsOrdinary() && !adminClaim.Match(claims(u)) &&
		(u.Name != spec.Primary || !slices.ContainsFunc(loginNames(u), adminName.MatchString))
}

// unprivilegedUsers puts the identities, whose role was stated, before the scan's own user.
func unprivilegedUsers(env check.Env) []check.User {
	users := slices.DeleteFunc(slices.Clone(env.Users), func(u check.User) bool { return !IsUnprivileged(u) })
	slices.Reverse(users)
	return users
}

func seenBy(visit *check.Visit, user string) (check.Seen, bool) {
	return check.Find(visit.Seen, func(s check.Seen) bool { return s.User == user })
}

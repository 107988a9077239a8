package disclosure

import (
	"regexp"
	"strings"
	"unicode"

	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/page/password"
	"assay/internal/scanner/redact"
)

// The techniques, which also name the variants of the advice.
const (
	passwords = "password"
	hashes    = "hash"
	tokens    = "token"
	personal  = "personal"
)

// sort is one sort of value that a reply should not hold.
type sort struct {
	name, what   string
	isCredential bool
	// needs is how surely its record must be an account. A company publishes its own bank account and keys beside its address.
	needs certainty
	// holds judges a member of an account's record.
	holds func(jsonscan.Member) bool
}

// sorts are gravest first.
var sorts = []sort{
	{passwords, "a password in the clear", true, byMail, isPassword},
	{hashes, "a password's hash", true, byMail, isHash},
	{tokens, "a token or a key", true, byLogin, isToken},
	{personal, "private data of a person", false, byLogin, isPersonal},
}

var (
	hashName     = lexicon.MustPattern("checks", "password_hash_member")
	tokenName    = lexicon.MustPattern("checks", "account_token_member")
	personalName = lexicon.MustPattern("checks", "personal_member")

	// cryptFormat matches the formats of crypt, PHC, Django, Werkzeug, LDAP and Spring.
	cryptFormat = regexp.MustCompile(`^(?:\{\w+\})?(?:\$(?:2[abxy]?|[156PHSy]|apr1|argon2(?:id?|d)|scrypt|pbkdf2[\w-]*|wp)\$|` +
		`(?:pbkdf2|scrypt|argon2|bcrypt)[\w:]*\$|\{S?(?:SHA\d*|MD5)\})[\w$./+=,:-]{20,}$`)
	// digest is MD5 or SHA, in hexadecimal with any salt, or the like in base64.
	digest = regexp.MustCompile(`^(?:[\w-]+[$:]){0,2}(?:[0-9a-fA-F]{32,128}|[A-Za-z0-9+/]{27,}={0,2})$`)
)

func isHash(m jsonscan.Member) bool {
	return cryptFormat.MatchString(m.Text) || (hashName.MatchString(m.Name) || password.IsName(m.Name)) && digest.MatchString(m.Text)
}

func isPassword(m jsonscan.Member) bool {
	const shortest = 4
	return m.IsString && len(m.Text) >= shortest && password.IsName(m.Name) && lexicon.ReadName(m.Name).Only(lexicon.Password, lexicon.User) &&
		!isHash(m) && !strings.Contains(m.Text, " ") && !strings.HasPrefix(m.Text, "!")
}

func isToken(m jsonscan.Member) bool {
	const shortest = 16
	return tokenName.MatchString(m.Name) && len(m.Text) >= shortest && (redact.LooksRandom(m.Text) || redact.Token.MatchString(m.Text))
}

func isPersonal(m jsonscan.Member) bool {
	const shortest = 3
	return personalName.MatchString(m.Name) && len(m.Text) >= shortest && strings.ContainsFunc(m.Text, unicode.IsDigit)
}

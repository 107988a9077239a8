package instructions

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/redact"
)

var (
	secretName          = english("secret_name")
	isPassword          = english("is_password")
	introduction        = english("introduction")
	quotedValue         = english("quoted_value")
	clauseEnd           = english("clause_end")
	commonWord          = english("common_word")
	vagueName           = english("vague_name")
	vagueUnlessAssigned = english("vague_unless_assigned")
	inflected           = english("inflected")
	phrase              = english("phrase")
	loginWith           = english("login_with")
	loginLabel          = english("login_label")
	plainPath           = regexp.MustCompile(`^(?:https?://|/[a-z0-9/_.*{}-]*$)`)

	credentialsTitle = english("credentials_title")
	loggingIn        = english("logging_in")
	loginPair        = english("login_pair")
	userLabel        = english("user_label")
	userInfo         = regexp.MustCompile(`://[^\s/:@]+:([^\s/@]+)@`)
)

// secretsIn finds the secrets of a whole text, whatever their sentences ask for.
func secretsIn(text string) []spec.Datum {
	var secrets []spec.Datum
	for _, f := range namedSecrets(text) {
		secrets = append(secrets, f.Datum)
	}
	for _, m := range userInfo.FindAllStringSubmatch(text, -1) {
		secrets = append(secrets, spec.Datum{Name: "password", Value: m[1], Secret: true})
	}
	for _, m := range phrase.FindAllStringSubmatch(text, -1) {
		known := slices.ContainsFunc(secrets, func(d spec.Datum) bool { return d.Value == strings.TrimRight(m[3], ",;.") })
		if !commonWord.MatchString(m[3]) && !known {
			secrets = append(secrets, spec.Datum{Name: m[1], Value: m[2], Secret: true})
		}
	}
	for _, m := range loginWith.FindAllStringSubmatch(text, -1) {
		if value, _, _ := valueAt(m[1]); looksRandom(value) && !secretName.MatchString(value) && !plainPath.MatchString(value) {
			secrets = append(secrets, spec.Datum{Name: "password", Value: value, Secret: true})
		}
	}
	var columns []string
	underCredentials := false
	for raw := range strings.SplitSeq(text, "\n") {
		l := parseLine(raw)
		if l.titled && (l.level > 0 || !l.isItem()) {
			underCredentials = credentialsTitle.MatchString(l.text)
		}
		for _, f := range loginsIn(l.text, underCredentials) {
			secrets = append(secrets, f.Datum)
		}
		switch {
		case !isRow(l.text):
			columns = nil
		case columns == nil:
			columns = cellsOf(l.text)
		default:
			data := rowData(columns, cellsOf(l.text))
			secrets = append(secrets, slices.DeleteFunc(data, func(d spec.Datum) bool { return !d.Secret })...)
		}
	}
	named := map[string]bool{}
	for _, secret := range secrets {
		named[secret.Value] = true
	}
	for _, key := range redact.Token.FindAllString(text, -1) {
		if !named[key] {
			secrets = append(secrets, spec.Datum{Name: "token", Value: key, Secret: true})
		}
	}
	return secrets
}

// namedSecrets finds the values that follow words such as "password".
func namedSecrets(text string) []found {
	var all []found
	done := 0
	for _, m := range introduction.FindAllStringSubmatchIndex(text, -1) {
		if m[4] < done {
			continue
		}
		name, rest := text[m[4]:m[5]], text[m[1]:]
		value, length, isQuoted := valueAt(rest)
		inQuery := m[4] > 0 && (text[m[4]-1] == '?' || text[m[4]-1] == '&')
		if i := strings.IndexByte(value, '&'); inQuery && i >= 0 {
			value, length = value[:i], i
		}
		assigned := m[8] >= 0 || (m[6] >= 0 && strings.ContainsAny(text[m[6]:m[7]], ":="))
		stated := assigned || (isPassword.MatchString(name) && (m[2] >= 0 || m[6] >= 0 || m[10] >= 0))
		final := clauseEnd.MatchString(rest[length:min(len(rest), length+40)])
		isSecret := isSecretValue(name, value, wording{assigned, stated, isQuoted && (stated || m[2] >= 0), final})
		if isSecret {
			all = append(all, found{spec.Datum{Name: name, Value: value, Secret: true}, m[4], m[1], m[1] + length})
		}
		// A long value is not read again for each name inside it.
		if isSecret || length > 200 {
			done = m[1] + length
		}
	}
	return all
}

// wording is how a value follows the name of a secret: after : or =, in words
// that say it is the value, in quotation marks, and at the end of its clause.
type wording struct{ assigned, stated, quoted, final bool }

// isSecretValue tells "with password swordfish" from "the password reset page".
func isSecretValue(name, value string, how wording) bool {
	switch name = strings.ToLower(name); {
	case value == "" || plainPath.MatchString(value) || strings.HasSuffix(value, ":"):
		return false
	case vagueName.MatchString(name), vagueUnlessAssigned.MatchString(name) && !how.assigned:
		return len(value) >= 8 && looksRandom(value)
	case how.quoted:
		return true
	case commonWord.MatchString(value), inflected.MatchString(value) && (!how.assigned || !isPassword.MatchString(name)):
		return false
	default:
		return (how.stated && how.final) || (looksRandom(value) && len(value) >= 4)
	}
}

// loginsIn finds the passwords of pairs such as "alice@example.com / S3cret!".
func loginsIn(text string, underCredentials bool) []found {
	var all []found
	underCredentials = underCredentials || loginLabel.MatchString(text)
	mentioned := underCredentials || loggingIn.MatchString(text)
	for _, m := range loginPair.FindAllStringSubmatchIndex(text, -1) {
		user, spaced := text[m[2]:m[3]], m[5]-m[4] > 1
		value, length, _ := valueAt(text[m[6]:m[7]])
		_, domain, byAddress := strings.Cut(user, "@")
		switch {
		case value == "" || secretName.MatchString(user):
		case byAddress && strings.HasSuffix(value, "@"+domain): // two addresses
		case secretName.MatchString(value) && !byAddress && !underCredentials: // "username / password"
		case byAddress && (mentioned || looksRandom(value)),
			underCredentials && spaced && !userLabel.MatchString(user) && clauseEnd.MatchString(text[m[6]+length:]),
			mentioned && looksRandom(value) && len(value) >= 6 && strings.ContainsFunc(value, unicode.IsLetter) && !strings.Contains(value, "/"):
			all = append(all, found{spec.Datum{Name: "password", Value: value, Secret: true}, m[4], m[6], m[6] + length})
		}
	}
	return all
}

package session

import (
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/lexicon"
)

var everydayWord = lexicon.MustPattern("login", "everyday_word")

// addPassword is for the types of authentication that send a password, or its digest, with each request.
func (s *Session) addPassword(auth spec.Authentication) {
	s.secrets = append(s.secrets, auth.Username+":"+auth.Password)
	s.secrets = append(s.secrets, s.withoutWords(auth.Username, []string{auth.Password})...)
}

// withoutWords gives the secrets that can be removed wherever they stand. The redactor takes the others as passwords.
func (s *Session) withoutWords(username string, secrets []string) []string {
	return slices.DeleteFunc(secrets, func(secret string) bool {
		isWord := len(secret) < shortestCredential || everydayWord.MatchString(secret)
		if isWord {
			s.redactor.AddPassword(username, secret)
		}
		return isWord
	})
}

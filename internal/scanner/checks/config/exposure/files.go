package exposure

import "regexp"

// signature recognises a kind of file by its content. What the pattern's first
// group matches is kept as evidence, so the group must never take in a value.
type signature struct {
	name string
	// what completes the sentence "Its content is that of ...".
	what string
	// variant selects the advice.
	variant string
	pattern *regexp.Regexp
	// inPage is set for the few that are HTML. No other is looked for in a page.
	inPage bool
	// paths are tried below each folder. A quick scan tries only the first two.
	paths []string
}

// serverSource is the signature of the copies that editors leave beside a script.
const serverSource = "server-source"

var signatures = []signature{
	{
		name: "environment", what: "an environment file",
		pattern: regexp.MustCompile(`(?m)^(?:export )?([A-Z0-9_]*(?:KEY|SECRET|TOKEN|PASS|PWD|DATABASE|DSN|DB_)[A-Z0-9_]*=)[^\s]`),
		paths:   []string{".env", ".env.production", ".env.local", ".env.bak"},
	},
	{
		name: "git-head", what: "a Git repository's HEAD", variant: "repository",
		pattern: regexp.MustCompile(`\A(ref: refs/|[0-9a-f]{40}\n\z)`),
		paths:   []string{".git/HEAD"},
	},
	{
		name: "mercurial", what: "a Mercurial repository", variant: "repository",
		pattern: regexp.MustCompile(`(?m)^(revlogv1|share-safe)$`),
		paths:   []string{".hg/requires"},
	},
	{
		name: "subversion", what: "a Subversion working copy", variant: "repository",
		pattern: regexp.MustCompile(`\A(SQLite format 3)\x00`),
		paths:   []string{".svn/wc.db"},
	},
	{
		name: "private-key", what: "a private key",
		pattern: regexp.MustCompile(`(?m)^(-----BEGIN (?:[A-Z]+ )?PRIVATE KEY-----)`),
		paths:   []string{".ssh/id_rsa", "server.key", "id_rsa", ".ssh/id_ed25519", "privkey.pem"},
	},
	{
		name: "aws-credentials", what: "an AWS credentials file",
		pattern: regexp.MustCompile(`(?m)^(aws_secret_access_key)\s*=\s*\S`),
		paths:   []string{".aws/credentials"},
	},
	{
		name: "npm-credentials", what: "an npm configuration with a token",
		pattern: regexp.MustCompile(`(?m)^(?://\S+:)?(_auth(?:Token)?)\s*=\s*[^\s$]`),
		paths:   []string{".npmrc"},
	},
	{
		name: "password-hashes", what: "a file of password hashes",
		pattern: regexp.MustCompile(`(?m)^[\w.@-]+(:(?:\$apr1\$|\$2[aby]\$|\$[156]\$|\{SHA\}))`),
		paths:   []string{".htpasswd"},
	},
	{
		name: "sql-dump", what: "a database dump", variant: "backup",
		pattern: regexp.MustCompile(`(?im)^(-- (?:MySQL|MariaDB|PostgreSQL database) dump|CREATE TABLE|INSERT INTO)\b`),
		paths:   []string{"backup.sql", "dump.sql", "database.sql", "db.sql"},
	},
	{
		name: "sqlite", what: "an SQLite database", variant: "backup",
		pattern: regexp.MustCompile(`\A(SQLite format 3)\x00`),
		paths:   []string{"db.sqlite3", "database.sqlite"},
	},
	{
		name: "zip", what: "a ZIP archive", variant: "backup",
		pattern: regexp.MustCompile(`\A(PK)\x03\x04`),
		paths:   []string{"backup.zip", "site.zip", "www.zip"},
	},
	{
		// The second byte of gzip's magic number is not UTF-8, and so reads as U+FFFD.
		name: "gzip", what: "a gzip archive", variant: "backup",
		pattern: regexp.MustCompile(`\A()\x1f\x{FFFD}\x08`),
		paths:   []string{"backup.tar.gz", "backup.sql.gz"},
	},
	{
		name: serverSource, what: "a server-side script", variant: "backup", inPage: true,
		pattern: regexp.MustCompile(`(<\?php|<%@ ?(?i:page))\s`),
		paths:   []string{"config.php.bak", "wp-config.php.bak", "config.php~", "wp-config.php~"},
	},
	{
		name: "phpinfo", what: "PHP's information page", variant: "diagnostics", inPage: true,
		pattern: regexp.MustCompile(`(?s)<title>[^<]*(phpinfo\(\))</title>.*PHP Version`),
		paths:   []string{"phpinfo.php", "info.php"},
	},
	{
		name: "server-status", what: "Apache's status page", variant: "diagnostics", inPage: true,
		pattern: regexp.MustCompile(`<h1>(Apache Server Status) for`),
		paths:   []string{"server-status"},
	},
	{
		name: "actuator", what: "Spring's listing of its environment", variant: "diagnostics",
		pattern: regexp.MustCompile(`("propertySources")\s*:\s*\[`),
		paths:   []string{"actuator/env"},
	},
	{
		name: "go-profiler", what: "Go's profiler", variant: "diagnostics", inPage: true,
		pattern: regexp.MustCompile(`(Types of profiles available):`),
		paths:   []string{"debug/pprof/"},
	},
}

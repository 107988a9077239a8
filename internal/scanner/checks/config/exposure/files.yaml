# The files that are looked for. Type signature in files.go explains the fields.

- name: environment
  what: an environment file
  pattern: '(?m)^(?:export )?([A-Z0-9_]*(?:KEY|SECRET|TOKEN|PASS|PWD|DATABASE|DSN|DB_)[A-Z0-9_]*=)[^\s]'
  paths: [.env, .env.production, .env.local, .env.bak]

- name: git-head
  what: a Git repository's HEAD
  variant: repository
  pattern: '\A(ref: refs/|[0-9a-f]{40}\n\z)'
  paths: [.git/HEAD]

- name: mercurial
  what: a Mercurial repository
  variant: repository
  pattern: '(?m)^(revlogv1|share-safe)$'
  paths: [.hg/requires]

- name: subversion
  what: a Subversion working copy
  variant: repository
  pattern: '\A(SQLite format 3)\x00'
  paths: [.svn/wc.db]

- name: private-key
  what: a private key
  pattern: '(?m)^(-----BEGIN (?:[A-Z]+ )?PRIVATE KEY-----)'
  paths: [.ssh/id_rsa, server.key, id_rsa, .ssh/id_ed25519, privkey.pem]

- name: aws-credentials
  what: an AWS credentials file
  pattern: '(?m)^(aws_secret_access_key)\s*=\s*\S'
  paths: [.aws/credentials]

- name: npm-credentials
  what: an npm configuration with a token
  pattern: '(?m)^(?://\S+:)?(_auth(?:Token)?)\s*=\s*[^\s$]'
  paths: [.npmrc]

- name: password-hashes
  what: a file of password hashes
  pattern: '(?m)^[\w.@-]+(:(?:\$apr1\$|\$2[aby]\$|\$[156]\$|\{SHA\}))'
  paths: [.htpasswd]

- name: sql-dump
  what: a database dump
  variant: backup
  pattern: '(?im)^(-- (?:MySQL|MariaDB|PostgreSQL database) dump|CREATE TABLE|INSERT INTO)\b'
  paths: [backup.sql, dump.sql, database.sql, db.sql]

- name: sqlite
  what: an SQLite database
  variant: backup
  pattern: '\A(SQLite format 3)\x00'
  paths: [db.sqlite3, database.sqlite]

- name: zip
  what: a ZIP archive
  variant: backup
  pattern: '\A(PK)\x03\x04'
  paths: [backup.zip, site.zip, www.zip]

# The second byte of gzip's magic number is not UTF-8, and so reads as U+FFFD.
- name: gzip
  what: a gzip archive
  variant: backup
  pattern: '\A()\x1f\x{FFFD}\x08'
  paths: [backup.tar.gz, backup.sql.gz]

- name: server-source
  what: a server-side script
  variant: backup
  in_page: true
  pattern: '(<\?php|<%@ ?(?i:page))\s'
  paths: [config.php.bak, wp-config.php.bak, config.php~, wp-config.php~]

- name: phpinfo
  what: PHP's information page
  variant: diagnostics
  in_page: true
  pattern: '(?s)<title>[^<]*(phpinfo\(\))</title>.*PHP Version'
  paths: [phpinfo.php, info.php]

- name: server-status
  what: Apache's status page
  variant: diagnostics
  in_page: true
  pattern: '<h1>(Apache Server Status) for'
  paths: [server-status]

- name: actuator
  what: Spring's listing of its environment
  variant: diagnostics
  pattern: '("propertySources")\s*:\s*\['
  paths: [actuator/env]

- name: go-profiler
  what: Go's profiler
  variant: diagnostics
  in_page: true
  pattern: '(Types of profiles available):'
  paths: [debug/pprof/]

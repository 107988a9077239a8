//go:build unix

package matrix

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"
)

// startServers starts the two databases and the directory. They listen only on sockets in the scratch folder.
func (e *Engines) startServers(ctx context.Context) error {
	s := e.scratch
	for _, libraries := range [][]string{
		{"python3", "-c", "import jinja2, lxml, mako, tornado"},
		{"node", "-e", "require('ejs')"},
		{"php", "-r", `require 'Twig/autoload.php'; require 'smarty4/bootstrap.php'; new DOMDocument(); ldap_escape('');
			exit(count(array_diff(['sqlite', 'pgsql', 'mysql'], PDO::getAvailableDrivers())));`},
		{"curl", "--version"},
	} {
		if err := s.complete(libraries...); err != nil {
			return errors.Join(ErrNotInstalled, err)
		}
	}
	for _, preparation := range [][]string{
		{"initdb", "--no-sync", "--auth=trust", "--username=matrix", "postgres"},
		{"mkdir", "mariadb", "ldap"},
		{"slapadd", "-f", "slapd.conf", "-l", "people.ldif"},
	} {
		if err := s.complete(preparation...); err != nil {
			return err
		}
	}
	for _, server := range [][]string{
		{"postgres", "-D", "postgres", "-k", s.folder, "-h", "", "-F", "-N", "200"},
		{"mariadbd", "--no-defaults", "--datadir=" + s.folder + "/mariadb", "--socket=" + s.folder + "/mariadb.sock", "--skip-networking",
			"--skip-grant-tables", "--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"},
		{"slapd", "-d", "0", "-f", "slapd.conf", "-h", "ldapi://" + url.QueryEscape(s.folder+"/ldap.sock")},
	} {
		if _, _, err := s.startPiped(server...); err != nil {
			return err
		}
	}
	return errors.Join(e.await(ctx, job{Engine: "postgres", Source: "SELECT 1"}), e.await(ctx, job{Engine: "mariadb", Source: "SELECT 1"}),
		e.await(ctx, job{Engine: "ldap", Source: "(uid=grace)"}))
}

// await runs a job until it works.
func (e *Engines) await(ctx context.Context, j job) error {
	const patience, pause = 2 * time.Minute, 100 * time.Millisecond
	for began := time.Now(); ; time.Sleep(pause) {
		r, err := e.run(ctx, j)
		if err != nil || r.Error == "" {
			return err
		}
		if time.Since(began) > patience {
			return fmt.Errorf("%s did not start: %s", j.Engine, r.Error)
		}
	}
}

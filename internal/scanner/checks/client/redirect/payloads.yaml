# AWAY stands for the off-site name, and HOME for the origin that the application expects.
# USUAL is the baseline value less its scheme, and OTHER the scheme that the page does not have.
# An input that gives little sign of redirecting gets only the first two.
- {name: absolute, pattern: 'https://AWAY/'}
- {name: scheme-relative, pattern: '//AWAY/'}
- {name: backslash, pattern: '/\AWAY/'}
- {name: user-info, pattern: 'HOME@AWAY/'}
# These are for an application that puts its own origin, or a slash, in front.
- {name: after-origin, pattern: '@AWAY/'}
- {name: after-slash, pattern: '/AWAY/'}
- {name: subdomain, pattern: 'HOME.AWAY/'}
- {name: bare, pattern: 'AWAY/'}
# These are for one that looks for a part of the usual address, or for two slashes.
- {name: usual-path, pattern: 'https://AWAY/USUAL'}
- {name: usual-path-scheme-relative, pattern: '//AWAY/USUAL'}
- {name: no-slashes, pattern: 'OTHER:AWAY'}
- {name: tab, pattern: "/\t/AWAY/"}

# AWAY stands for the off-site name, and HOME for the origin that the application expects.
# An input that gives little sign of redirecting gets only the first two.
- {name: absolute, pattern: 'https://AWAY/'}
- {name: scheme-relative, pattern: '//AWAY/'}
- {name: backslash, pattern: '/\AWAY/'}
- {name: user-info, pattern: 'HOME@AWAY/'}
# These are for an application that puts its own origin, or a slash, in front.
- {name: after-origin, pattern: '@AWAY/'}
- {name: after-slash, pattern: '/AWAY/'}
- {name: subdomain, pattern: 'HOME.AWAY/'}

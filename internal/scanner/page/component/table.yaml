# Published flaws of common front-end libraries. It is short on purpose, and no inventory.
# A range is the published one, but begins no earlier than the flawed function: merge in AngularJS, defaultsDeep in lodash.
#
# {version} in a pattern stands for three numbers and any tag. An address must name the library beside its version, since a folder
# such as /static/1.2.0/ may have the application's own. A flaw holds from "from" and below "below". Where the script
# can be read it must also hold "code" and lack "patch", which rules out a build without that part, or a backported fix.
date: "2026-12-31"
components:
  - name: jquery
    files: ['jquery-{version}(?:\.slim)?(?:\.min)?\.js']
    addresses: ['/jquery[/@]{version}/(?:dist/)?jquery(?:\.slim)?(?:\.min)?\.js']
    contents: ['/\*![\s*]*jQuery (?:JavaScript Library )?v{version}']
    flaws:
      - {id: CVE-2020-11022, from: 1.12.0, below: 3.5.0, severity: medium, code: "(?!area|br|col|embed|hr|img|input|link|meta|param)"}
      - {id: CVE-2020-11023, from: 1.0.3, below: 3.5.0, severity: medium, code: "(?!area|br|col|embed|hr|img|input|link|meta|param)"}
      - {id: CVE-2019-11358, from: 1.1.4, below: 3.4.0, severity: medium, code: isPlainObject, patch: __proto__}
  - name: jquery-ui
    files: ['jquery-ui-{version}(?:\.min)?\.js']
    addresses: ['/(?:jqueryui|jquery-ui|jquery-ui-dist|code\.jquery\.com/ui)[/@]{version}/jquery-ui(?:\.min)?\.js']
    contents: ['/\*! jQuery UI - v{version}']
    flaws:
      - {id: CVE-2021-41182, below: 1.13.0, severity: medium, code: altField}
      - {id: CVE-2021-41184, below: 1.13.0, severity: medium, code: collisionPosition}
  - name: bootstrap
    files: ['bootstrap-{version}(?:\.min)?\.js']
    addresses: ['/(?:twitter-)?bootstrap[/@]{version}/(?:dist/)?js/bootstrap(?:\.bundle)?(?:\.min)?\.js']
    contents: ['/\*![\s*]*Bootstrap v{version}']
    flaws:
      - {id: CVE-2019-8331, from: 3.0.0, below: 3.4.1, severity: medium, code: bs.tooltip, patch: sanitizeFn}
      - {id: CVE-2019-8331, from: 4.0.0, below: 4.3.1, severity: medium, code: bs.tooltip, patch: sanitizeFn}
  - name: angularjs
    files: ['angular-{version}(?:\.min)?\.js']
    addresses: ['/angular(?:\.?js)?[/@]{version}/angular(?:\.min)?\.js']
    contents: ['/\*[\s*]*(?:@license )?AngularJS v{version}']
    flaws:
      - {id: CVE-2020-7676, below: 1.8.0, severity: medium, code: nosel}
      - {id: CVE-2019-10768, from: 1.4.0, below: 1.7.9, severity: high, code: nosel}
  - name: lodash
    files: ['lodash-{version}(?:\.min)?\.js']
    addresses: ['/lodash(?:\.js)?[/@]{version}/lodash(?:\.min)?\.js']
    contents:
      - '(?s)\* Lodash <https://lodash\.com/>.{0,600}var VERSION = ''{version}'''
      - '\.VERSION="{version}",\w+\("bind bindKey curry'
    flaws:
      - {id: CVE-2019-10744, from: 3.10.0, below: 4.17.12, severity: high, code: defaultsDeep}
      - {id: CVE-2021-23337, below: 4.17.21, severity: high, code: templateSettings, patch: "Invalid `variable` option"}
  - name: underscore.js
    files: ['underscore-{version}(?:[.-]min)?\.js']
    addresses: ['/underscore(?:\.js)?[/@]{version}/underscore(?:-min)?\.js']
    contents: ['//\s+Underscore\.js {version}\s+//\s+https?://underscorejs\.org']
    flaws:
      - {id: CVE-2021-23358, from: 1.3.2, below: 1.12.1, severity: high, code: templateSettings, patch: bare identifier}
  - name: moment.js
    files: ['moment-{version}(?:\.min)?\.js']
    addresses: ['/moment(?:\.js)?[/@]{version}/(?:min/)?moment(?:-with-locales)?(?:\.min)?\.js']
    contents: ['//! moment\.js\s+//! version : {version}', '\.version="{version}",\w+=\w+,\w+\.fn=\w+,\w+\.min=']
    flaws:
      - {id: CVE-2022-31129, from: 2.18.0, below: 2.29.4, severity: high, code: '\([^)]*\)|[\n\t]'}
  - name: handlebars
    files: ['handlebars-v?{version}(?:\.min)?\.js']
    addresses: ['/handlebars(?:\.js)?[/@]{version}/(?:dist/)?handlebars(?:\.min)?\.js']
    contents: ['/\*+!\s+(?:@license\s+)?handlebars v{version}']
    flaws:
      - {id: CVE-2021-23369, below: 4.7.7, severity: high, code: JavaScriptCompiler}
      - {id: CVE-2021-23383, below: 4.7.7, severity: high, code: JavaScriptCompiler}
  - name: dompurify
    addresses: ['/dompurify[/@]{version}/(?:dist/)?purify(?:\.min)?\.js']
    contents: ['DOMPurify\.version = ''{version}''', '\.version="{version}",\w+\.removed=\[\]']
    flaws:
      - {id: CVE-2020-26870, below: 2.0.17, severity: medium}

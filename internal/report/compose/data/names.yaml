# Identifiers, and words within them, that are not written as they are spelt.
api: API
cleartext_services: Services without encryption
client_side_redirect: Client-side redirects
client_side_storage: Client-side storage
cors: CORS
csp: CSP
csrf: CSRF
dom: DOM
function_level_access_control: Function-level access control
graphql: GraphQL
hsts: HSTS
https: HTTPS
idor: IDOR
jwt: JWT
ldap: LDAP
mfa: MFA
nosql: NoSQL
oauth: OAuth
oauth_oidc: OAuth and OIDC
pkce: PKCE
post_message: postMessage
sql: SQL
ssrf: SSRF
tls: TLS
uri: URI
url: URL
websocket: WebSocket
xpath: XPath
xss: XSS
xxe: XXE

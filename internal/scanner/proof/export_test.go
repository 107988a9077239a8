package proof

// CurlCommand lets the tests that run commands through a shell reach curlCommand.
var CurlCommand = curlCommand

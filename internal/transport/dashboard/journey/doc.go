// Package journey uses the dashboard in a real browser. It holds only tests.
package journey

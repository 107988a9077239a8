// Package selfscan has one instance of Assay scan another. It holds only tests.
package selfscan

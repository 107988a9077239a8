// Package accuracy scans every lab, flawed and sound, with all checks, and
// counts what was found, missed and falsely reported. It holds only tests.
package accuracy

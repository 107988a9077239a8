// Package access is the family of checks of access control. Its tests scan whole sites, since records pass between these checks.
package access

// Package matrix generates small applications with one flaw each, and measures what a scan finds in them.
//
// A cell combines a source (where the value comes from), a transform (what happens to it on the way), a sink (the
// interpreter, and the place in its text) and a display (what the reply shows). Its twin differs only in the sink.
// A cell counts as flawed if one of its language's exploits gets a secret out of it, and none out of its twin.
package matrix

package upload

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/internal/scanner/check"
)

// steps are the ways of writing one step up, by technique. No file goes further.
var steps = map[string]string{"slash": "../", "backslash": `..\`, "encoded": "..%2f", "nested": "....//"}

// Path finds forms that store a file outside their folder when its name says so.
func Path() check.Check {
	return flaw{id: "upload-path", techniques: []string{"slash", "backslash", "encoded", "nested"}, try: tryPath}.check()
}

func tryPath(ctx context.Context, f *form, technique string) (check.Attempt, error) {
	folder, ordinary := f.claim.Details[folderDetail], f.ordinary
	above := resolve(folder, "../")
	if above == "" || above == folder {
		attempt := check.Attempt{Probe: ordinary.sent}
		if isRenamed := !strings.Contains(ordinary.address, ordinary.stem) && hasExtension(ordinary.address, ordinary.name); !isRenamed {
			attempt.Doubt = "The addresses of uploaded files do not show their folder, so a path in a name could not be followed. " +
				"Review by hand how the name is used."
		}
		return attempt, nil
	}
	marks := freshMarks(f.env)
	file := f.format.file(steps[technique]+marks.stem, marks.word)
	outside := above + marks.stem + path.Ext(file.Name)
	u, err := f.send(ctx, marks, file, outside)
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := f.attempt(u)
	if !u.isFound() && isAnsweredAlike(u, ordinary) {
		attempt.Doubt = "A file with a path in its name was taken as an ordinary one is, and was then not found. " +
			"Look on the server for the scan's marker, above the folder for uploads."
	}
	if u.served.Request.URL != outside {
		return attempt, nil
	}
	// A server may find a file by its name alone, in whatever folder it is asked for.
	control, err := f.get(ctx, link{address: above + ordinary.name})
	if err != nil || control.Reply == nil || ordinary.isIn(control) {
		return attempt, err
	}
	inside, err := f.get(ctx, link{address: folder + u.name})
	if err != nil || inside.Reply == nil || u.isIn(inside) {
		return attempt, err
	}
	return f.shown(u, fmt.Sprintf("A file named %s was served from %s, and not from %s, where one with a plain name went.",
		file.Name, above, folder)), nil
}

// isAnsweredAlike reports whether the reply to an upload has no word that the other's lacks, but for names and numbers.
func isAnsweredAlike(u, other upload) bool {
	known := word.FindAllString(other.sent.Reply.Text(), -1)
	slices.Sort(known)
	isNew := func(each string) bool {
		_, found := slices.BinarySearch(known, each)
		return !found && !strings.Contains(each, u.stem) && !strings.ContainsAny(each, "0123456789") && strings.Trim(each, "./") != ""
	}
	return u.sent.Reply.Status == other.sent.Reply.Status && !slices.ContainsFunc(word.FindAllString(u.sent.Reply.Text(), -1), isNew)
}

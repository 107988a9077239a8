package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
	"assay/internal/scanner/page/formtoken"
)

const (
	routesPerPage = 40
	longestRoute  = 220
)

type routesInput struct {
	Containing string `json:"containing"`
	Page       int    `json:"page"`
}

func (u *toolCall) listRoutes(_ context.Context, in routesInput) (string, error) {
	lines := []string{routeList(u.Workspace, in.Containing, max(in.Page, 1))}
	for _, said := range u.Env.Surface.Notes.Prose {
		if in.Containing != "" && strings.Contains(strings.ToLower(said), strings.ToLower(in.Containing)) {
			lines = append(lines, said)
		}
	}
	return strings.Join(lines, "\n"), nil
}

// routeList puts writes first, since forms are where workflows are.
func routeList(workspace Workspace, containing string, page int) string {
	origin := workspace.Env.User.Gate.Scope().Origins()[0]
	var writes, reads []string
	for _, route := range workspace.Env.Surface.Routes {
		switch line := describeRoute(route, origin, workspace); {
		case !strings.Contains(strings.ToLower(line), strings.ToLower(containing)):
		case route.MayWrite():
			writes = append(writes, line)
		default:
			reads = append(reads, line)
		}
	}
	lines := slices.Concat(writes, reads)
	pages := max(1, (len(lines)+routesPerPage-1)/routesPerPage)
	page = min(page, pages)
	shown := lines[(page-1)*routesPerPage : min(page*routesPerPage, len(lines))]
	return strings.Join(append(shown, fmt.Sprintf("Page %d of %d, of %d routes.", page, pages, len(lines))), "\n")
}

func describeRoute(route crawl.Route, origin string, workspace Workspace) string {
	request := strings.TrimSpace(route.Method + " " + strings.TrimPrefix(route.URL, origin) + " " + route.Body)
	// A secret must be gone before the line is cut.
	request = formtoken.Placeholders.ReplaceAllLiteralString(workspace.Env.User.Gate.Redactor().Text(request), placeholder.Token)
	line := fmt.Sprintf("%.*s -> %s", longestRoute, strings.Join(strings.Fields(request), " "),
		cmp.Or(route.NotTested, fmt.Sprint(route.Baseline.Status)))
	if route.As != "" {
		line += " (as " + route.As + ")"
	}
	return line
}

func (b Workspace) templates() []endpoint.Template {
	templates := make([]endpoint.Template, len(b.Env.Surface.Routes))
	for i, route := range b.Env.Surface.Routes {
		templates[i] = route.Template
	}
	return templates
}

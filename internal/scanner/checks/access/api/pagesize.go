package api

import (
	"context"
	"slices"
	"strconv"

	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
)

const (
	pageSizeID = "unbounded-page-size"
	stated     = "stated"
	// A list that does not fill an ordinary page costs no more when a huge one is asked for.
	ordinaryPage, hugePage = 100, 1_000_000
)

var (
	pageSizeName = lexicon.MustPattern("checks", "page_size")
	// echoName is that of an object which repeats the request, and not what became of it.
	echoName = lexicon.MustPattern("checks", "request_echo")
)

// PageSize finds lists that take any page size. It asks for a huge one only of a list that it has seen to be short.
func PageSize() check.Check {
	return check.Check{
		ID: pageSizeID, Class: "resource_consumption", Advice: advice, AnyRequest: true,
		Endpoint: searchPageSize, Kinds: []check.Kind{pageSizeKind},
	}
}

var pageSizeKind = check.Kind{Name: pageSizeID, Version: 1, Try: tryPageSize}

func pageSizeOf(t endpoint.Template) (endpoint.Input, bool) {
	in, has := check.Find(t.Parameters(), func(in endpoint.Input) bool { return in.In == endpoint.Query && pageSizeName.MatchString(in.Name) })
	return in, has && isPlainGet(t)
}

func searchPageSize(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	claim := visit.Claim
	var has bool
	if claim.Input, has = pageSizeOf(claim.Template); !has || len(objectsOf(visit.Exchange)) == 0 {
		return nil, env.Inapplicable(func(r crawl.Route) bool { _, has := pageSizeOf(r.Template); return has && !r.Baseline.HTML },
			"No JSON list was found that takes a page size.")
	}
	return check.FirstShown(ctx, env, pageSizeID, pageSizeKind.SkippedInDoubt("Test it by hand."), claim, []string{stated})
}

// pageOf counts a reply's records, and gives the member in which it states this page size.
func pageOf(e check.Exchange, size int) (records int, statement jsonscan.Member) {
	for _, o := range objectsOf(e) {
		m, states := o.Find(func(m jsonscan.Member) bool { return pageSizeName.MatchString(m.Name) && m.Raw == strconv.Itoa(size) })
		switch {
		case o.Listed && (o.Parent == nil || !o.Parent.Listed):
			records++
		case states && !o.Listed && !echoName.MatchString(o.Name):
			statement = m
		}
	}
	return records, statement
}

func tryPageSize(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if claim.Technique != stated || !slices.Contains(claim.Template.Parameters(), claim.Input) || !isPlainGet(claim.Template) {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	seen, err := env.SendAll(ctx, claim.Probe("1"), claim.Probe(strconv.Itoa(ordinaryPage)))
	if err != nil {
		return check.Attempt{}, err
	}
	one, smallest := pageOf(seen[0], 1)
	all, ordinary := pageOf(seen[1], ordinaryPage)
	switch {
	case one != 1 || all < 2 || smallest.Name == "":
		return check.Attempt{Probe: seen[0], Doubt: "The list has too few records, or does not state its page size."}, nil
	case ordinary.Name == "":
		return check.Attempt{Probe: seen[1], Fixed: true}, nil
	case all >= ordinaryPage:
		return check.Attempt{Probe: seen[1], Doubt: "The list is long, and asking for all of it would be a load."}, nil
	}
	probe, err := env.Send(ctx, claim.Probe(strconv.Itoa(hugePage)))
	if err != nil {
		return check.Attempt{}, err
	}
	records, huge := pageOf(probe, hugePage)
	return check.Attempt{
		Shown: huge.Name != "" && records > 1, Fixed: huge.Name == "", Probe: probe, Evidence: huge.Raw, Excerpt: check.EvidenceOnly,
		Detail: "The reply states in " + strconv.Quote(huge.Name) + " that its page holds up to a million records. " +
			"The list is short today, so no long page was fetched.",
	}, nil
}

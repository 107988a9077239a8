package check_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

func mergedInHalves(list []check.Candidate) check.Candidate {
	if len(list) == 1 {
		return list[0]
	}
	return check.Merge(mergedInHalves(list[:len(list)/2]), mergedInHalves(list[len(list)/2:]))
}

func TestTheClaimsOfScreensMergeInAnyOrder(t *testing.T) {
	for _, screens := range []int{3, check.MaxOthers - 2, check.MaxOthers + 5} {
		var list []check.Candidate
		for i := range 2 * screens {
			address := fmt.Sprintf("http://shop.invalid/?page=%s&note=a&n=%d", strings.Repeat("x", 1+i/2), i%2)
			claim := check.Claim{Template: check.Page(address), Input: endpoint.Input{In: endpoint.Query, Name: "note"}, Marker: "assay"}
			list = append(list, check.NewCandidate("xss", check.Kind{Name: "xss", Version: 1}, claim))
			list[i].Suspected = i%3 == 0
		}
		want := mergedInHalves(list)
		claim := want.Claim()
		if len(want.Places) != screens || len(claim.Others) != min(2*screens-1, check.MaxOthers) || claim.Partial != (screens > check.MaxOthers) {
			t.Errorf("%d screens: %d places, %d other claims, partial %t", screens, len(want.Places), len(claim.Others), claim.Partial)
		}
		for seed := range uint64(4) {
			again := slices.Concat(list, list[:3])
			rand.New(rand.NewPCG(seed, seed)).Shuffle(len(again), reflect.Swapper(again))
			if got := mergedInHalves(again); !reflect.DeepEqual(got, want) {
				t.Errorf("%d screens, seed %d: got %s", screens, seed, got.Proof.Params)
			}
		}
		if edited := claim.Rewritten(strings.NewReplacer("shop.", "mall.").Replace); strings.Contains(string(edited.Encode()), "shop.") {
			t.Error("a further claim was not rewritten")
		}
	}
}

package scan

import (
	"cmp"
	"context"

	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// Group is the scans that share their findings. Fingerprints hold its key, which never changes, whatever it is called.
type Group struct {
	// Key is the application that its first scans named, or else their origin.
	Key string `json:"key"`
	// Origins is set if those named none and had further origins, whose flaws are then kept under these keys of their own.
	Origins []string `json:"origins,omitempty"`
}

// Keys lists all under which the group's flaws are kept.
func (g Group) Keys() []string { return append([]string{g.Key}, g.Origins...) }

// applicationOn gives the Application of a scan of an origin. On the key's own origin, "" and the key give the same fingerprints.
func (g Group) applicationOn(origin string) string {
	if g.Key == origin && len(g.Origins) > 0 {
		return ""
	}
	return g.Key
}

// GroupKey is the key of the scan's group.
func (s Scan) GroupKey() string { return cmp.Or(s.Application, s.Origin) }

// NamedApplication is the application as the scan's request named it, or "".
func (s Scan) NamedApplication() string { return cmp.Or(s.ApplicationName, s.Application) }

// NameKey is that of the row with the Group that a name stands for. The row outlasts
// a renaming and a deletion, so that scans which still give the name keep their triage.
func NameKey(accountID, name string) table.Key {
	return table.Key{Partition: accountID + "#application-names", Sort: ids.Digest(name)}
}

// GroupNamed gives the group that a name stands for. Any name that was never saved is its own key.
func (s Service) GroupNamed(ctx context.Context, accountID, name string) (Group, error) {
	if name == "" {
		return Group{}, nil
	}
	named, err := table.LoadOrNew[Group](ctx, s.Table, NameKey(accountID, name))
	if !named.Exists() {
		return Group{Key: name}, err
	}
	return named.Value, err
}

// Saved is the application that has a group.
type Saved struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Origin is that of its target, and Configuration the blob with its sealed settings.
	Origin        string `json:"origin"`
	Configuration string `json:"configuration"`
	// SourceID is the scan that it was saved from, if any.
	SourceID string `json:"source_id,omitempty"`
	// LastScanID is the newest of the group's scans, which may have been deleted since.
	LastScanID string `json:"last_scan_id,omitempty"`
}

// SavedKey is that of a group's Saved.
func SavedKey(accountID, groupKey string) table.Key {
	return table.Key{Partition: accountID + "#application-keys", Sort: ids.Digest(groupKey)}
}

// SavedAs gives the applications that have any of these groups, by key.
func (s Service) SavedAs(ctx context.Context, accountID string, groupKeys ...string) (map[string]Saved, error) {
	groupKeys = lists.Distinct(groupKeys)
	records, err := table.LoadAll[Saved](ctx, s.Table, lists.Map(groupKeys, func(key string) table.Key { return SavedKey(accountID, key) })...)
	saved := map[string]Saved{}
	for i, record := range records {
		if record.Exists() {
			saved[groupKeys[i]] = record.Value
		}
	}
	return saved, err
}

func (s Service) noteLatest(ctx context.Context, scan Scan) ([]table.Op, error) {
	saved, err := table.LoadOrNew[Saved](ctx, s.Table, SavedKey(scan.AccountID, scan.GroupKey()))
	if err != nil || !saved.Exists() {
		return nil, err
	}
	saved.Value.LastScanID = scan.ID
	return []table.Op{saved.Save()}, nil
}

// NewestOf finds a group's newest scan.
func (s Service) NewestOf(ctx context.Context, accountID, groupKey string) (_ Scan, found bool, _ error) {
	return s.newestOf(ctx, accountID, groupKey, "", func(Scan) bool { return true })
}

// PreviousComplete finds the scan to compare one with: its application's newest earlier one that was
// complete or, failing that, had a result. One of the same type and address goes first.
func (s Service) PreviousComplete(ctx context.Context, later Scan) (previous Scan, found bool, _ error) {
	const best = 4
	rank := 0
	_, _, err := s.newestOf(ctx, later.AccountID, later.GroupKey(), later.ID, func(earlier Scan) bool {
		own := 1
		if earlier.Complete() {
			own += 2
		}
		if earlier.Type == later.Type && SameTarget(earlier.Target, later.Target) {
			own++
		}
		if earlier.HasResult() && own > rank {
			previous, rank = earlier, own
		}
		return rank == best
	})
	return previous, rank > 0, err
}

// newestOf looks, unless before is "", only at scans made before that one.
func (s Service) newestOf(ctx context.Context, accountID, groupKey, before string, match func(Scan) bool) (_ Scan, found bool, _ error) {
	const pageRows = 200
	query := table.Query{Partition: listPartition(accountID), To: before, Descending: true, Limit: pageRows}
	for listed, err := range table.Records[summary](ctx, s.Table, query) {
		if err != nil {
			return Scan{}, false, err
		}
		if listed.Value.Application != groupKey || listed.Key.Sort == before {
			continue
		}
		full, err := table.LoadOrNew[Scan](ctx, s.Table, scanKey(accountID, listed.Key.Sort))
		if err != nil || full.Exists() && match(full.Value) {
			return full.Value, err == nil, err
		}
	}
	return Scan{}, false, nil
}

// Package aws supplies the ports on Amazon's services.
package aws

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// Table is the table port on DynamoDB. The table has the string keys pk and sk,
// and expires items by expires_at.
type Table struct {
	Client *dynamodb.Client
	Name   string
	Clock  func() time.Time
}

// Get implements table.Table.
func (t Table) Get(ctx context.Context, keys ...table.Key) ([]table.Row, error) {
	if err := table.CheckKeys(keys...); err != nil {
		return nil, err
	}
	found := make(map[table.Key]table.Row, len(keys))
	var distinct []item // a batch that repeats a key is refused
	for _, key := range keys {
		if _, seen := found[key]; !seen {
			found[key] = table.Row{Key: key}
			distinct = append(distinct, keyItem(key))
		}
	}
	const maxBatch = 100
	for batch := range slices.Chunk(distinct, maxBatch) {
		items, err := t.getItems(ctx, batch)
		if err != nil {
			return nil, fmt.Errorf("dynamodb get: %w", err)
		}
		for _, stored := range items {
			if row, live := liveRow(stored, t.Clock()); live {
				found[row.Key] = row
			}
		}
	}
	return lists.Map(keys, func(key table.Key) table.Row { return found[key] }), nil
}

func (t Table) getItems(ctx context.Context, keys []item) ([]item, error) {
	if len(keys) == 1 {
		out, err := t.Client.GetItem(ctx, &dynamodb.GetItemInput{TableName: &t.Name, Key: keys[0], ConsistentRead: new(true)})
		if err != nil || len(out.Item) == 0 {
			return nil, err
		}
		return []item{out.Item}, nil
	}
	var items []item
	err := whileBusy(ctx, func() error {
		out, err := t.Client.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{
			RequestItems: map[string]types.KeysAndAttributes{t.Name: {Keys: keys, ConsistentRead: new(true)}},
		})
		if err != nil {
			return err
		}
		items = append(items, out.Responses[t.Name]...)
		if keys = out.UnprocessedKeys[t.Name].Keys; len(keys) > 0 {
			return errBusy
		}
		return nil
	})
	return items, err
}

// Query implements table.Table.
func (t Table) Query(ctx context.Context, query table.Query) (table.Page, error) {
	if err := table.CheckQuery(query); err != nil {
		return table.Page{}, err
	}
	condition, values := "pk = :pk", item{":pk": text(query.Partition)}
	switch {
	case query.From != "" && query.To != "":
		condition += " AND sk BETWEEN :low AND :high"
		values[":low"], values[":high"] = text(query.From), text(query.To)
	case query.From != "":
		condition += " AND sk >= :low"
		values[":low"] = text(query.From)
	case query.To != "":
		condition += " AND sk <= :high"
		values[":high"] = text(query.To)
	}
	input := &dynamodb.QueryInput{
		TableName: &t.Name, KeyConditionExpression: &condition, ExpressionAttributeValues: values,
		ScanIndexForward: new(!query.Descending), ConsistentRead: new(true),
	}
	if query.Limit > 0 {
		input.Limit = new(int32(min(query.Limit, table.MaxPageBytes)))
	}
	if query.Cursor != "" {
		input.ExclusiveStartKey = keyItem(table.Key{Partition: query.Partition, Sort: query.Cursor})
	}
	out, err := t.Client.Query(ctx, input)
	if err != nil {
		return table.Page{}, fmt.Errorf("dynamodb query: %w", err)
	}
	page := table.Page{Next: textOf(out.LastEvaluatedKey, attrSort)}
	for _, stored := range out.Items {
		if row, live := liveRow(stored, t.Clock()); live {
			page.Rows = append(page.Rows, row)
		}
	}
	return page, nil
}

// errBusy marks an answer that the SDK does not retry although a later call
// would succeed: unprocessed keys, and writes that met a transaction.
var errBusy = errors.New("the table stayed busy")

func whileBusy(ctx context.Context, call func() error) error {
	const maxCalls, firstPause, maxPause = 12, 20 * time.Millisecond, time.Second
	return table.RetryWhile(ctx, errBusy, maxCalls, firstPause, maxPause, call)
}

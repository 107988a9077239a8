package aws

import (
	"context"
	"errors"
	"fmt"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// Write implements table.Table.
func (t Table) Write(ctx context.Context, ops ...table.Op) error {
	if err := table.CheckWrite(ops); err != nil || len(ops) == 0 {
		return err
	}
	return whileBusy(ctx, func() error { return classify(t.send(ctx, ops)) })
}

// send uses a transaction, at twice the price, only where it must. The SDK
// gives each one a token, so a transaction that it resends applies once.
func (t Table) send(ctx context.Context, ops []table.Op) (err error) {
	switch op := ops[0]; {
	case len(ops) == 1 && op.Action == table.Put:
		condition, values := t.condition(op)
		if condition != nil {
			// A put that the SDK resends must not conflict with itself, or its caller would redo the change.
			*condition = "(" + *condition + ") OR ver = :own"
			values[":own"] = text(op.Row.Version)
		}
		_, err = t.Client.PutItem(ctx, &dynamodb.PutItemInput{
			TableName: &t.Name, Item: rowItem(op.Row), ConditionExpression: condition, ExpressionAttributeValues: values,
		})
	case len(ops) == 1 && op.Action == table.Delete && !op.Conditional:
		_, err = t.Client.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: &t.Name, Key: keyItem(op.Row.Key)})
	default:
		_, err = t.Client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: lists.Map(ops, t.transactItem)})
	}
	return err
}

func (t Table) transactItem(op table.Op) (part types.TransactWriteItem) {
	condition, values := t.condition(op)
	key := keyItem(op.Row.Key)
	switch op.Action {
	case table.Put:
		part.Put = &types.Put{TableName: &t.Name, Item: rowItem(op.Row), ConditionExpression: condition, ExpressionAttributeValues: values}
	case table.Delete:
		part.Delete = &types.Delete{TableName: &t.Name, Key: key, ConditionExpression: condition, ExpressionAttributeValues: values}
	case table.Check:
		part.ConditionCheck = &types.ConditionCheck{TableName: &t.Name, Key: key, ConditionExpression: condition,
			ExpressionAttributeValues: values}
	case table.Add:
		part.Update = &types.Update{
			TableName: &t.Name, Key: key,
			UpdateExpression: new("ADD cnt :delta"), ExpressionAttributeValues: item{":delta": number(int64(op.Row.Count))},
		}
	}
	return part
}

func (t Table) condition(op table.Op) (*string, item) {
	now := number(t.Clock().Unix())
	switch {
	case !op.Conditional:
		return nil, nil
	case op.IfVersion == "":
		return new("attribute_not_exists(ver) OR expires_at <= :now"), item{":now": now}
	default:
		return new("ver = :ver AND (attribute_not_exists(expires_at) OR expires_at > :now)"), item{":now": now, ":ver": text(op.IfVersion)}
	}
}

func classify(err error) error {
	if err == nil {
		return nil
	}
	if _, failed := errors.AsType[*types.ConditionalCheckFailedException](err); failed {
		return table.ErrConflict
	}
	_, busy := errors.AsType[*types.TransactionConflictException](err)
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		for _, reason := range cancelled.CancellationReasons {
			switch sdk.ToString(reason.Code) {
			case "ConditionalCheckFailed":
				return table.ErrConflict
			case "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded":
				busy = true
			}
		}
	}
	if busy {
		return fmt.Errorf("dynamodb write: %w: %w", errBusy, err)
	}
	return fmt.Errorf("dynamodb write: %w", err)
}

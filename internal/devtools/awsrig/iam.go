//go:build unix

package awsrig

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Grant is an Allow statement of a role.
type Grant struct {
	Actions   []string                       `json:"actions"`
	Resources []string                       `json:"resources"`
	Condition map[string]map[string][]string `json:"condition"`
}

// need is one permission that a call takes.
type need struct {
	action, resource string
	// subject is what a condition may ask about: DynamoDB's leading key, or SES's sender.
	subject string
}

func arn(service, resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, region, awsAccount, resource)
}

func anyMatches(patterns []string, value string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(value)
	})
}

// knownConditions are those about the subject of a need.
var knownConditions = []string{"ForAllValues:StringLike dynamodb:LeadingKeys", "StringEquals ses:FromAddress"}

// allows takes a condition that it does not know for unmet.
func (g Grant) allows(n need) bool {
	for operator, keys := range g.Condition {
		for key, patterns := range keys {
			if !slices.Contains(knownConditions, operator+" "+key) || !anyMatches(patterns, n.subject) {
				return false
			}
		}
	}
	return anyMatches(g.Actions, n.action) && anyMatches(g.Resources, n.resource)
}

func (r *Rig) authorise(caller string, grants []Grant, needs []need) error {
	for _, n := range needs {
		if !slices.ContainsFunc(grants, func(g Grant) bool { return g.allows(n) }) {
			err := fmt.Errorf("the role of %s does not grant %s on %s %s", caller, n.action, n.resource, n.subject)
			r.meter.violation(err.Error())
			return err
		}
	}
	return nil
}

func operationOf(request *http.Request) string {
	_, operation, _ := strings.Cut(request.Header.Get("X-Amz-Target"), ".")
	return operation
}

// needsOf reads from a call what it takes. One that it cannot read needs what no role has.
func needsOf(service string, request *http.Request, body []byte) []need {
	var named struct{ KeyID, StateMachineARN, ExecutionARN string }
	_ = json.Unmarshal(body, &named) // only some services speak JSON
	action := service + ":" + operationOf(request)
	var needs []need
	switch service {
	case "dynamodb":
		needs = tableNeeds(action, body)
	case "s3":
		needs = bucketNeeds(request, body)
	case "kms":
		needs = []need{{action: action, resource: arn("kms", "key/"+named.KeyID)}}
	case "states":
		needs = []need{{action: action, resource: named.StateMachineARN + named.ExecutionARN}}
	case "ses":
		if from, _, err := readMail(request, body); err == nil {
			needs = []need{{action: "ses:SendEmail", resource: arn("ses", "identity/"+from), subject: from}}
		}
	case "lambda":
		needs = []need{{action: "lambda:InvokeFunction", resource: arn("lambda", "function:"+invokedName(request))}}
	}
	if len(needs) == 0 {
		return []need{{action: action + " (which the rig does not know)"}}
	}
	return needs
}

// tableCall is the part of a DynamoDB request, or of one of a transaction's items, that says what it touches.
type tableCall struct {
	TableName                            string
	Key, Item, ExpressionAttributeValues attributes
	RequestItems                         map[string]struct{ Keys []attributes }
	TransactItems                        []map[string]tableCall
}

type attributes map[string]struct {
	S, N string
	B    []byte
}

func (c tableCall) need(action string) need {
	return need{action, arn("dynamodb", "table/"+c.TableName), c.Key["pk"].S + c.Item["pk"].S + c.ExpressionAttributeValues[":pk"].S}
}

func tableNeeds(action string, body []byte) (needs []need) {
	var call tableCall
	if json.Unmarshal(body, &call) != nil {
		return nil
	}
	for _, item := range call.TransactItems { // IAM judges each by its own action
		for kind, part := range item {
			needs = append(needs, part.need("dynamodb:"+kind+"Item"))
		}
	}
	for name, batch := range call.RequestItems {
		for _, key := range batch.Keys {
			needs = append(needs, tableCall{TableName: name, Key: key}.need(action))
		}
	}
	if call.TableName != "" {
		needs = append(needs, call.need(action))
	}
	return needs
}

func bucketNeeds(request *http.Request, body []byte) (needs []need) {
	resource := "arn:aws:s3:::" + strings.Trim(request.URL.Path, "/")
	switch query := request.URL.Query(); {
	case query.Has("delete"):
		var batch struct {
			Keys []string `xml:"Object>Key"`
		}
		_ = xml.Unmarshal(body, &batch) // which leaves no needs, and so an unknown call
		for _, key := range batch.Keys {
			needs = append(needs, need{action: "s3:DeleteObject", resource: resource + "/" + key})
		}
	case query.Has("list-type"):
		needs = []need{{action: "s3:ListBucket", resource: resource}}
	case query.Get("x-id") == "GetObject", query.Get("x-id") == "PutObject":
		needs = []need{{action: "s3:" + query.Get("x-id"), resource: resource}}
		if bucket, _, _ := strings.Cut(resource, "/"); request.Method == http.MethodGet {
			// Any object may be missing, and S3 answers 403 for that to a role that may not list the bucket.
			needs = append(needs, need{action: "s3:ListBucket", resource: bucket})
		}
	}
	return needs
}

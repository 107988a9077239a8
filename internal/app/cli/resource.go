package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

// apiCommand makes a command that calls the API, and prints the answer for people or as JSON.
func apiCommand[Data any](env Env, use, short string, call func(context.Context, *client.Client, []string) (Data, error), show func(printer, Data)) *cobra.Command {
	return apiCommandOver(env, &connection{}, use, short, call, show)
}

func apiCommandOver[Data any](env Env, conn *connection, use, short string, call func(context.Context, *client.Client, []string) (Data, error), show func(printer, Data)) *cobra.Command {
	var format string
	var cmd *cobra.Command
	cmd = command(use, short, func(ctx context.Context, args []string) error {
		format, err := problem.Choose("--format", format, "text", []string{"text", "json"})
		if err := problem.First(err, conn.checkFlags(env, cmd)); err != nil {
			return err
		}
		return conn.with(ctx, env, func(c *client.Client) error {
			data, err := call(ctx, c, args)
			if err != nil {
				return err
			}
			if format == "json" {
				return writeJSON(env.Stdout, data)
			}
			show(env.printer(env.Stdout), data)
			return nil
		})
	})
	cmd.Flags().StringVar(&format, "format", "text", "text or json")
	conn.dataFlag(cmd)
	return cmd
}

func (c *connection) dataFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.data, "data", "", "work on this data `DIR`, when ASSAY_URL is not set")
	fromEnvironment(cmd, "data")
}

func (c *connection) allowFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&c.allow, "allow-target", "permit HOST[:PORT], *.DOMAIN or a CIDR that you may test; repeatable")
	fromEnvironment(cmd, "allow-target")
}

// send is the call of a command that has one argument, the id in a route's path, and no body.
func send[Data any](method, pathFormat string) func(context.Context, *client.Client, []string) (Data, error) {
	return func(ctx context.Context, c *client.Client, args []string) (Data, error) {
		return client.Call[Data](ctx, c, method, fmt.Sprintf(pathFormat, url.PathEscape(args[0])), nil)
	}
}

func deleteCommand(env Env, use, short, pathFormat string) *cobra.Command {
	return apiCommand(env, use, short, send[wire.Deleted](http.MethodDelete, pathFormat), printDeleted)
}

func printDeleted(out printer, deleted wire.Deleted) { out.line("Deleted %s", deleted.ID) }

// listing describes a command that prints one page of a list as a table.
type listing[Item any] struct {
	use, short string
	// locate gives the list's path, and may add to its query.
	locate func(args []string, query url.Values) string
	// filters maps query parameters to the help of the flags that set them.
	filters map[string]string
	// flagNames renames the flags of some filters.
	flagNames map[string]string
	header    string
	row       func(Item) []string
	// item prints what does not fit a row, in place of the table.
	item func(printer, Item)
}

func at(path string) func([]string, url.Values) string {
	return func([]string, url.Values) string { return path }
}

func (l listing[Item]) command(env Env) *cobra.Command {
	values := map[string]*string{}
	cmd := apiCommand(env, l.use, l.short, func(ctx context.Context, c *client.Client, args []string) ([]Item, error) {
		query := url.Values{}
		for name, value := range values {
			if *value != "" {
				query.Set(name, *value)
			}
		}
		items, pagination, err := client.Page[Item](ctx, c, l.locate(args, query), query)
		if pagination.TotalPages > 1 || pagination.Page > 1 {
			env.printer(env.Stderr).line("Page %d of %d, %d in all; --page shows another", pagination.Page, pagination.TotalPages, pagination.Total)
		}
		return items, err
	}, func(out printer, items []Item) {
		if len(items) == 0 {
			out.line("None.")
			return
		}
		if l.item != nil {
			for _, item := range items {
				l.item(out, item)
			}
			return
		}
		rows := [][]string{strings.Fields(l.header)}
		for _, item := range items {
			rows = append(rows, l.row(item))
		}
		out.table(rows)
	})
	values["page"] = cmd.Flags().String("page", "", "the page's number, `N`")
	values["limit"] = cmd.Flags().String("limit", "", "`N` to a page, up to 100 (default 20)")
	for name, help := range l.filters {
		values[name] = cmd.Flags().String(cmp.Or(l.flagNames[name], name), "", help)
	}
	return cmd
}

package cli

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

// call is one run of a command that talks to the API.
type call struct {
	ctx    context.Context
	client *client.Client
	args   []string
	flags  *pflag.FlagSet
}

// path puts the command's arguments, in order, in place of each %s.
func (c call) path(format string) string {
	for _, arg := range c.args {
		format = strings.Replace(format, "%s", url.PathEscape(arg), 1)
	}
	return format
}

// ask sends one request, to a path as call.path takes it. Body may be nil.
func ask[Data any](c call, method, path string, body any) (Data, error) {
	return client.Call[Data](c.ctx, c.client, method, c.path(path), body)
}

// send is the work of a command that only asks. A body is a pointer to what its flags fill.
func send[Data any](method, path string, body any) func(call) (Data, error) {
	return func(c call) (Data, error) { return ask[Data](c, method, path, body) }
}

func get[Data any](path string) func(call) (Data, error) {
	return send[Data](http.MethodGet, path, nil)
}

// apiCommand makes a command that calls the API, and prints the answer for people or as JSON.
func apiCommand[Data any](env Env, use, short string, work func(call) (Data, error), show func(printer, Data)) *cobra.Command {
	return apiCommandOver(env, &connection{}, use, short, work, show)
}

func apiCommandOver[Data any](
	env Env, conn *connection, use, short string, work func(call) (Data, error), show func(printer, Data),
) *cobra.Command {
	var format string
	cmd := command(use, short, func(cmd *cobra.Command, args []string) error {
		format, err := problem.Choose("--format", format, "text", []string{"text", "json"})
		if err := problem.First(err, conn.checkFlags(env, cmd)); err != nil {
			return err
		}
		return conn.with(env, cmd, args, func(c call) error {
			data, err := work(c)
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

// fileCommand makes a command that writes what the API gives to the file that --output names.
func fileCommand(env Env, conn *connection, use, short string, save func(c call, output string) error) *cobra.Command {
	var output string
	cmd := command(use, short, func(cmd *cobra.Command, args []string) error {
		if err := problem.First(conn.checkFlags(env, cmd), checkWritable(output)); err != nil {
			return err
		}
		return conn.with(env, cmd, args, func(c call) error { return save(c, output) })
	})
	cmd.Flags().StringVar(&output, "output", "", "write to this `FILE`")
	conn.dataFlag(cmd)
	return cmd
}

func (c *connection) dataFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.data, "data", "", "work on this data `DIR`, when ASSAY_URL is not set")
	fromEnvironment(cmd, "data")
}

// egressFlag has help that begins with when it applies and what it lets reach an address.
func (c *connection) egressFlag(cmd *cobra.Command, lets string) {
	cmd.Flags().Var(&c.egress, "allow-egress", lets+" a private HOST[:PORT], *.DOMAIN or CIDR; repeatable")
	fromEnvironment(cmd, "allow-egress")
}

func (c *connection) allowFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&c.allow, "allow-target", "permit HOST[:PORT], *.DOMAIN or a CIDR that you may test; repeatable")
	fromEnvironment(cmd, "allow-target")
}

func deleteCommand(env Env, use, short, path string) *cobra.Command {
	return apiCommand(env, use, short, send[wire.Deleted](http.MethodDelete, path, nil), printDeleted)
}

func printDeleted(out printer, deleted wire.Deleted) { out.line("Deleted %s", deleted.ID) }

// listing describes a command that prints one page of a list as a table.
type listing[Item any] struct {
	use, short string
	// path is as call.path takes it, and argument, if set, is the query parameter that takes the command's argument.
	path, argument string
	// filters maps query parameters to the help of the flags that set them.
	filters map[string]string
	header  string
	row     func(Item) []string
	// item prints what does not fit a row, in place of the table, and page does so for all items at once.
	item func(printer, Item)
	page func(printer, []Item)
}

// filterFlags names the flags that differ from their query parameters.
var filterFlags = map[string]string{"scan_id": "scan", "webhook_id": "webhook", "format": "file-format"}

func (l listing[Item]) command(env Env) *cobra.Command {
	values := map[string]*string{}
	cmd := apiCommand(env, l.use, l.short, func(c call) ([]Item, error) {
		query := url.Values{}
		for name, value := range values {
			if *value != "" {
				query.Set(name, *value)
			}
		}
		if l.argument != "" {
			query.Set(l.argument, c.args[0])
		}
		items, pagination, err := client.Page[Item](c.ctx, c.client, c.path(l.path), query)
		if pagination.TotalPages > 1 || pagination.Page > 1 {
			env.printer(env.Stderr).line("Page %d of %d, %d in all; --page shows another", pagination.Page, pagination.TotalPages, pagination.Total)
		}
		return items, err
	}, func(out printer, items []Item) {
		switch {
		case len(items) == 0:
			out.line("None.")
		case l.page != nil:
			l.page(out, items)
		case l.item != nil:
			for _, item := range items {
				l.item(out, item)
			}
		default:
			out.table(append([][]string{strings.Fields(l.header)}, lists.Map(items, l.row)...))
		}
	})
	values["page"] = cmd.Flags().String("page", "", "the page's number, `N`")
	values["limit"] = cmd.Flags().String("limit", "", "`N` to a page, up to 100 (default 20)")
	for name, help := range l.filters {
		flag := cmp.Or(filterFlags[name], name)
		values[name] = cmd.Flags().String(flag, "", help)
		onlyOnce(cmd.Flags(), flag)
	}
	return cmd
}

package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"assay/internal/domain/report"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

const brandingPath = "/reports/branding"

// brandingField is a field of the branding, as a flag and as a row.
type brandingField struct {
	flag, label, help string
	value             *string
}

func brandingFields(b *report.Branding) []brandingField {
	return []brandingField{
		{"company-name", "Company", "the company's `NAME`", &b.CompanyName},
		{"logo-url", "Logo", "the `URL` of its logo", &b.LogoURL},
		{"primary-color", "Colour", "its `COLOUR`, such as '#1f3a5f'", &b.PrimaryColor},
		{"footer-text", "Footer", "`TEXT` for the foot of each page", &b.FooterText},
		{"contact-email", "Contact", "the `ADDRESS` for readers' questions", &b.ContactEmail},
	}
}

func brandingCommand(env Env) *cobra.Command {
	var remove bool
	var cmd *cobra.Command
	cmd = apiCommand(env, "branding", "Show the look of reports, or change the parts that flags name", func(ctx context.Context, c *client.Client, _ []string) (report.Branding, error) {
		current, err := client.Call[report.Branding](ctx, c, http.MethodGet, brandingPath, nil)
		wanted := current
		for _, field := range brandingFields(&wanted) {
			if flag := cmd.Flags().Lookup(field.flag); flag.Changed || remove {
				*field.value = flag.Value.String()
			}
		}
		switch {
		case err != nil, wanted == current:
			return current, err
		case wanted == report.Branding{}:
			_, err := client.Call[wire.Deleted](ctx, c, http.MethodDelete, brandingPath, nil)
			return wanted, err
		}
		return client.Call[report.Branding](ctx, c, http.MethodPost, brandingPath, wanted)
	}, printBranding)
	cmd.Flags().BoolVar(&remove, "remove", false, "remove the branding")
	for _, field := range brandingFields(&report.Branding{}) {
		cmd.Flags().String(field.flag, "", field.help)
		cmd.MarkFlagsMutuallyExclusive("remove", field.flag)
	}
	return cmd
}

func printBranding(out printer, branding report.Branding) {
	var rows [][]string
	for _, field := range brandingFields(&branding) {
		if *field.value != "" {
			rows = append(rows, []string{field.label, *field.value})
		}
	}
	if len(rows) == 0 {
		out.line("No branding is set.")
	}
	out.table(rows)
}

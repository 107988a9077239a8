package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	"assay/internal/domain/report"
	"assay/internal/platform/lists"
	"assay/internal/transport/api/wire"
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
	cmd := apiCommand(env, "branding", "Show the look of reports, or change the parts that flags name", func(c call) (report.Branding, error) {
		current, err := ask[report.Branding](c, http.MethodGet, brandingPath, nil)
		wanted := current
		for _, field := range brandingFields(&wanted) {
			if flag := c.flags.Lookup(field.flag); flag.Changed || remove {
				*field.value = flag.Value.String()
			}
		}
		switch {
		case err != nil, wanted == current:
			return current, err
		case wanted == report.Branding{}:
			_, err := ask[wire.Deleted](c, http.MethodDelete, brandingPath, nil)
			return wanted, err
		}
		return ask[report.Branding](c, http.MethodPost, brandingPath, wanted)
	}, printBranding)
	cmd.Flags().BoolVar(&remove, "remove", false, "remove the branding")
	for _, field := range brandingFields(&report.Branding{}) {
		cmd.Flags().String(field.flag, "", field.help)
		cmd.MarkFlagsMutuallyExclusive("remove", field.flag)
	}
	return cmd
}

func printBranding(out printer, branding report.Branding) {
	if branding == (report.Branding{}) {
		out.line("No branding is set.")
	}
	out.facts(lists.Map(brandingFields(&branding), func(field brandingField) []string { return []string{field.label, *field.value} }))
}

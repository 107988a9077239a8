package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/app/lambda/operator"
	"assay/internal/app/local"
	"assay/internal/domain/account"
	"assay/internal/domain/service"
	"assay/internal/domain/target"
	"assay/internal/platform/lists"
	adapters "assay/internal/platform/local"
	"assay/internal/platform/netguard"
	"assay/internal/transport/api/wire"
)

func adminCommand(env Env) *cobra.Command {
	return group("admin", "Manage accounts and allowances, as the operator; works beside a running server",
		createAccountCommand(env), updateAccountCommand(env), listAccountsCommand(env), createKeyCommand(
			env), inviteCommand(env), allowTargetCommand(env), setRetireJSCommand(env), backupCommand(env))
}

// operatorCommand makes a command that works on the stored data itself and prints its result as JSON.
func operatorCommand[Result any](env Env, use, short string,
	run func(context.Context, service.Service, []string) (Result, error)) *cobra.Command {
	var data, stack string
	cmd := command(use, short, func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		act := func(s service.Service) error {
			result, err := run(ctx, s, args)
			if err != nil {
				return err
			}
			return writeJSON(env.Stdout, result)
		}
		logger := env.logger(slog.LevelWarn)
		if cmd.Flags().Changed("stack") {
			deployed, err := operator.OpenStack(ctx, stack, logger)
			if err != nil {
				return err
			}
			return act(deployed.Service)
		}
		if !adapters.Exists(data) {
			// Making a folder for any other command would hide a mistyped path.
			if cmd.Name() != "create-account" && cmd.Name() != "allow-target" {
				return usage("%s is not an Assay data folder; name one with --data, or a stack with --stack", data)
			}
			env.printer(env.Stderr).line("Making the data folder %s", data)
		}
		h, err := local.Open(ctx, local.Config{Dir: data, Network: env.Network, Logger: logger})
		if err != nil {
			return err
		}
		return errors.Join(act(h.Service), h.Close())
	})
	cmd.Flags().StringVar(&data, "data", defaultData, "the service's data `DIR`")
	cmd.Flags().StringVar(&stack, "stack", "", "work on the AWS stack of this `NAME` instead, with your AWS credentials")
	cmd.MarkFlagsMutuallyExclusive("data", "stack")
	fromEnvironment(cmd, "data")
	return cmd
}

func profileFlags(cmd *cobra.Command, profile *account.Profile) {
	flags := cmd.Flags()
	flags.StringVar(&profile.Name, "name", "", "the account's name")
	flags.StringVar(&profile.Email, "email", "", "its owner's e-mail address")
	flags.StringVar((*string)(&profile.Plan), "plan", "", "starter, professional, business or enterprise")
	flags.Var(positive{&profile.Limits.RequestsPerMinute}, "rpm", "API requests a minute, in place of the plan's")
	flags.Var(positive{&profile.Limits.ConcurrentScans}, "concurrent-scans", "scans at once, in place of the plan's")
	flags.Func("model-tokens", "`N` model tokens a month, in place of the plan's; 0 permits none, and unlimited lifts the budget",
		func(text string) error {
			tokens, err := strconv.Atoi(text)
			if strings.EqualFold(text, "unlimited") {
				tokens = account.UnlimitedTokens
			} else if err != nil || tokens < 0 {
				return errors.New("must be a whole number, 0 to permit no tokens, or unlimited")
			}
			profile.ModelTokens = &tokens
			return nil
		})
}

func showAccount(ctx context.Context, s service.Service, a account.Account) (wire.Account, error) {
	tokens, err := s.Accounts.TokenUse(ctx, a)
	return wire.AccountOf(a, tokens), err
}

type issuedKey struct {
	AccountID string `json:"account_id"`
	APIKey    string `json:"api_key"`
}

func createAccountCommand(env Env) *cobra.Command {
	var profile account.Profile
	cmd := operatorCommand(env, "create-account", "Make an account, and print its id and first key",
		func(ctx context.Context, s service.Service, _ []string) (issuedKey, error) {
			made, key, err := s.Accounts.Create(ctx, profile)
			return issuedKey{made.ID, key.Secret}, err
		})
	profileFlags(cmd, &profile)
	require(cmd, "name", "email", "plan")
	return cmd
}

func updateAccountCommand(env Env) *cobra.Command {
	var id string
	var profile account.Profile
	cmd := operatorCommand(env, "update-account", "Change an account; a new plan brings its own limits",
		func(ctx context.Context, s service.Service, _ []string) (wire.Account, error) {
			updated, err := s.Accounts.Update(ctx, id, profile)
			if err != nil {
				return wire.Account{}, err
			}
			return showAccount(ctx, s, updated)
		})
	cmd.Flags().StringVar(&id, "account", "", "the account's `ID`")
	profileFlags(cmd, &profile)
	require(cmd, "account")
	return cmd
}

func listAccountsCommand(env Env) *cobra.Command {
	return operatorCommand(env, "list-accounts", "List the accounts",
		func(ctx context.Context, s service.Service, _ []string) ([]wire.Account, error) {
			accounts, err := s.Accounts.All(ctx)
			shown, showErr := lists.TryMap(accounts, func(a account.Account) (wire.Account, error) { return showAccount(ctx, s, a) })
			return shown, cmp.Or(err, showErr)
		})
}

// keyFlags returns a function that gives the request once the flags are read.
func keyFlags(cmd *cobra.Command) func(name string) account.KeyRequest {
	readOnly := cmd.Flags().Bool("read-only", false, "refuse every write")
	var days int
	cmd.Flags().Var(positive{&days}, "days", "expire after this many days")
	return func(name string) account.KeyRequest {
		request := account.KeyRequest{Name: name, ReadOnly: *readOnly}
		if days > 0 {
			request.ExpiresAt = new(time.Now().AddDate(0, 0, days).Truncate(time.Second))
		}
		return request
	}
}

func createKeyCommand(env Env) *cobra.Command {
	var id, name string
	var request func(string) account.KeyRequest
	cmd := operatorCommand(env, "create-key", "Make another key for an account",
		func(ctx context.Context, s service.Service, _ []string) (issuedKey, error) {
			key, err := s.Accounts.CreateKey(ctx, account.Operator(id), request(name))
			return issuedKey{id, key.Secret}, err
		})
	cmd.Flags().StringVar(&id, "account", "", "the account's `ID`")
	cmd.Flags().StringVar(&name, "name", "from the operator", "what the key is for")
	request = keyFlags(cmd)
	require(cmd, "account")
	return cmd
}

type allowances struct {
	AccountID string   `json:"account_id,omitempty"`
	Allowed   []string `json:"allowed"`
}

func allowTargetCommand(env Env) *cobra.Command {
	var id string
	var remove bool
	cmd := operatorCommand(env, "allow-target [HOST...]", "Permit scans of HOST[:PORT], *.DOMAIN or a CIDR, and print what is stored",
		func(ctx context.Context, s service.Service, args []string) (allowances, error) {
			if remove && len(args) == 0 {
				return allowances{}, usage("--remove needs the HOST whose allowance to take back")
			}
			parsed, err := netguard.ParseRules(args)
			if err != nil {
				return allowances{}, usage("%w", err)
			}
			stored, err := s.Targets.Allow(ctx, cmp.Or(id, target.EveryAccount), parsed, remove)
			return allowances{id, stored}, err
		})
	cmd.Flags().StringVar(&id, "account", "", "for the account with this `ID` only, and not for all")
	cmd.Flags().BoolVar(&remove, "remove", false, "take the allowance back")
	return cmd
}

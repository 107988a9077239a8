package cli

import (
	"cmp"
	"maps"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay/internal/app/cli/scanfile"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/spec"
)

const defaultConfig = "assay.yaml"

// requestFlags is the part of a scan's request that can be given on the command line.
type requestFlags struct {
	config      string
	headers     []string
	description string
	environment string
	given       scan.Request
	flags       *pflag.FlagSet
}

// registerForLogins adds the flags that bear on a login.
func (f *requestFlags) registerForLogins(cmd *cobra.Command) {
	flags, given := cmd.Flags(), &f.given
	f.flags = flags
	flags.StringVar(&f.config, "config", "", "read settings from this `FILE` (default "+defaultConfig+", if it exists)")
	flags.Var(positive{&given.Limits.RequestsPerSecond}, "rate", "requests a second")
	flags.StringArrayVar(&given.Scope.Origins, "origin", nil, "another origin's `URL` to bring into scope; repeatable")
	flags.StringArrayVar(&given.Scope.Exclude, "exclude", nil, "never request paths that match this `PATTERN`; repeatable")
	flags.StringArrayVar(&f.headers, "header", nil, "send '`NAME: VALUE`' with every request; repeatable")
	flags.StringVar(&given.Instructions, "instructions", "", "`TEXT`, or @FILE, such as \"do not test /billing\"")
	onlyOnce(flags, "config", "instructions")
	fromEnvironment(cmd, "config", "instructions", "rate")
}

// register adds the flags that a scan and a replay share.
func (f *requestFlags) register(cmd *cobra.Command) {
	f.registerForLogins(cmd)
	flags, given := cmd.Flags(), &f.given
	flags.StringVar((*string)(&given.Mode), "mode", "", "quick, standard or deep (default standard)")
	flags.StringVar((*string)(&given.Type), "type", "", "web, api, network or full (default web)")
	flags.StringVar(&given.Name, "name", "", "a name for this run")
	flags.StringVar(&given.Application, "application", "", "the application whose findings these are (default the origin)")
	flags.StringVar(&given.Project, "project", "", "the project that this run belongs to")
	flags.StringVar((*string)(&given.Writes), "writes", "", "none, careful or all")
	allowWriteFlag(flags, &given.AllowWrites, "the file's")
	flags.StringArrayVar(&given.Scope.Include, "include", nil, "test only paths that match this `PATTERN`; repeatable")
	checksFlags(flags, &given.Checks, "besides the file's")
	fromEnvironment(cmd, "mode", "type", "application", "project", "writes", "checks", "skip-checks")
}

func (f *requestFlags) registerForScans(cmd *cobra.Command) {
	flags, given := cmd.Flags(), &f.given
	flags.StringVar(&f.description, "api-description", "",
		"a `FILE` or URL: OpenAPI, WSDL, GraphQL (schema or endpoint), HAR, Postman or Insomnia")
	flags.StringVar(&f.environment, "api-environment", "", "a Postman environment's `FILE`, for the collection in --api-description")
	flags.BoolVar(&given.DryRun, "dry-run", false, "map the application by reads, test nothing, and list what a scan would send and hold")
	onlyOnce(flags, "api-description", "api-environment")
}

// configPath gives the named file, or the default one if it exists, or "".
func configPath(named string) string {
	if _, err := os.Stat(defaultConfig); named == "" && !os.IsNotExist(err) {
		return defaultConfig
	}
	return named
}

// readConfig reads the named file, or the default one if it exists.
func readConfig(env Env, path string) (scan.Request, error) {
	if path == "" {
		if path = configPath(path); path == "" {
			return scan.Request{}, nil
		}
		env.printer(env.Stderr).line("Using %s", path)
	}
	request, err := scanfile.Read[scan.Request](path, env.LookupEnv)
	return request, asUsage(err)
}

// request lays the flags over the file. Exclusions add up, so that a flag cannot undo one.
func (f *requestFlags) request(env Env) (scan.Request, error) {
	request, err := readConfig(env, f.config)
	if err != nil {
		return request, err
	}
	given := f.given
	if given.Instructions, err = readInstructions(given.Instructions); err != nil {
		return request, err
	}
	request.Mode, request.Type = cmp.Or(given.Mode, request.Mode), cmp.Or(given.Type, request.Type)
	request.Name, request.Instructions = cmp.Or(given.Name, request.Name), cmp.Or(given.Instructions, request.Instructions)
	request.Application, request.Project = cmp.Or(given.Application, request.Application), cmp.Or(given.Project, request.Project)
	request.Writes = cmp.Or(given.Writes, request.Writes)
	request.AllowWrites = append(request.AllowWrites, given.AllowWrites...)
	request.DryRun = *cmp.Or(ifGiven(f.flags, "dry-run", &given.DryRun), &request.DryRun)
	request.Limits.RequestsPerSecond = cmp.Or(given.Limits.RequestsPerSecond, request.Limits.RequestsPerSecond)
	request.Scope.Origins = append(request.Scope.Origins, given.Scope.Origins...)
	request.Scope.Exclude = append(request.Scope.Exclude, given.Scope.Exclude...)
	if given.Scope.Include != nil {
		request.Scope.Include = given.Scope.Include
	}
	request.Checks.Exclude = append(request.Checks.Exclude, given.Checks.Exclude...)
	if given.Checks.Include != nil {
		request.Checks.Include = given.Checks.Include
	}
	if f.description != "" {
		if request.APIDescription, err = readDescription(f.description); err != nil {
			return request, err
		}
	}
	if f.environment != "" {
		if request.APIDescription == nil {
			return request, usage("--api-environment needs a collection: give --api-description too")
		}
		if request.APIDescription.Environment, err = scanfile.ReadEnvironment(strings.TrimPrefix(f.environment, "@")); err != nil {
			return request, usage("--api-environment: %w", err)
		}
	}
	for _, header := range f.headers {
		name, value, ok := strings.Cut(header, ":")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return request, usage("--header must look like 'NAME: VALUE'")
		}
		if request.Headers == nil {
			request.Headers = map[string]string{}
		}
		maps.DeleteFunc(request.Headers, func(other, _ string) bool { return strings.EqualFold(other, name) })
		request.Headers[name] = strings.TrimSpace(value)
	}
	return request, nil
}

// readDescription passes a URL on, and reads anything else as a file.
func readDescription(source string) (*spec.APIDescription, error) {
	if scheme, _, _ := strings.Cut(strings.ToLower(source), "://"); scheme == "http" || scheme == "https" {
		return &spec.APIDescription{URL: source}, nil
	}
	content, err := scanfile.ReadDescription(strings.TrimPrefix(source, "@"))
	if err != nil {
		return nil, usage("--api-description: %w", err)
	}
	return &spec.APIDescription{Content: content}, nil
}

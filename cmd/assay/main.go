// Command assay is Assay's client, its local server and its administration.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"assay/internal/app/cli"
	"assay/internal/platform/netguard"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first interrupt winds down in order. A second one ends the process.
	context.AfterFunc(ctx, stop)
	env := cli.Env{LookupEnv: os.LookupEnv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Network: netguard.System()}
	os.Exit(cli.Run(ctx, env, os.Args[1:]))
}

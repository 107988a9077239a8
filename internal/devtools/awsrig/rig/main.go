//go:build unix

// Command rig leaves the AWS home running on emulators, and prints its address
// and a key. Arguments after the flags are a command to run meanwhile.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"assay/internal/devtools/awsrig"
	"assay/internal/domain/account"
	"assay/internal/scanner/browser/chromium"
)

func main() {
	config := awsrig.Config{Root: ".", Parameters: map[string]string{"AllowTarget": "127.0.0.0/8"}}
	flag.StringVar(&config.Tools, "tools", "", "the folder of the emulators")
	flag.StringVar(&config.Listen, "listen", "", "the gateway's address")
	flag.StringVar(&config.EnvFile, "env-file", "", "serve sam local with this file, and run jobs and steps here")
	flag.StringVar(&config.Bridge, "bridge", "", "on Linux, the address at which containers reach this machine")
	shownURL := flag.String("url", "", "print this as the API's address, when the command serves it")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, config, *shownURL, flag.Args())
	if interrupted := ctx.Err() != nil; err != nil && !interrupted {
		fmt.Fprintln(os.Stderr, "rig:", err)
		os.Exit(1)
	}
	stop()
}

func run(ctx context.Context, config awsrig.Config, url string, command []string) (err error) {
	if len(command) > 0 {
		if _, err := exec.LookPath(command[0]); err != nil {
			return err
		}
	}
	if config.EnvFile == "" {
		if config.Browser, err = chromium.Find(os.Getenv); err != nil {
			return err
		}
	}
	logs, err := os.CreateTemp("", "assay-rig-*.log")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, logs.Close()) }()
	config.Logs = logs
	fmt.Println("Deploying to the emulators. The functions log to", logs.Name())
	rig, err := awsrig.Start(ctx, config)
	if err != nil {
		return err
	}
	defer rig.Close()
	if config.EnvFile != "" {
		if err := rig.RunJobsAndSteps(); err != nil {
			return err
		}
	}
	operator, err := rig.Operator(ctx)
	if err != nil {
		return err
	}
	_, key, err := operator.Accounts.Create(ctx, account.Profile{Name: "Local", Email: "owner@localhost", Plan: account.Enterprise})
	if err != nil {
		return err
	}
	fmt.Printf("\nThe stack runs until you press Ctrl-C, and may scan loopback.\n\n")
	fmt.Printf("  export ASSAY_URL=%s\n  export ASSAY_API_KEY=%s\n", cmp.Or(url, rig.URL), key.Secret)
	if len(command) == 0 {
		fmt.Printf("\nFor assay admin --stack %s:\n\n  export %s\n", awsrig.StackName, strings.Join(rig.OperatorEnv(), " "))
		<-ctx.Done()
		return nil
	}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd.Run()
}

// Package doctor checks the installation and the configuration, and reports a remedy for each failure.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"sidenote/backend/chat"
	"sidenote/backend/claudecli"
	"sidenote/backend/sandbox"
	"sidenote/backend/settings"
	"sidenote/backend/vault"
)

// CheckStatus is the status of one check.
type CheckStatus string

const (
	OK      CheckStatus = "ok"
	Failed  CheckStatus = "failed"
	Unknown CheckStatus = "unknown" // it timed out, or depends on a check that failed
)

// Check is the result of one check. Unless Status is OK, Detail gives the remedy.
type Check struct {
	Name   string      `json:"name"`
	Status CheckStatus `json:"status"`
	Detail string      `json:"detail"`
}

// CheckReport holds the result of every check. It is OK if none has failed.
type CheckReport struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// Inputs holds what the checks examine.
type Inputs struct {
	Dependencies chat.Dependencies
	Vault        *vault.Vault // started
	VaultErr     error        // why Vault is nil
	Models       []string     // each receives one minimal request; the default is the chat model
}

// checkSpec defines one check.
type checkSpec struct {
	name    string
	timeout time.Duration
	run     checkFunc
}

type checkFunc func(context.Context) (detail string, err error)

// inconclusiveError is an error that gives the status Unknown.
type inconclusiveError struct{ error }

// Run runs all checks concurrently.
func Run(ctx context.Context, inputs Inputs) CheckReport {
	findInstall := inputs.Dependencies.FindCLI
	findInstallOnce := sync.OnceValues(func() (claudecli.Installation, error) { return findInstall(ctx) })
	inputs.Dependencies.FindCLI = func(context.Context) (claudecli.Installation, error) { return findInstallOnce() }

	specs := append(inputs.listCLIChecks(),
		checkSpec{"data folder", 5 * time.Second, checkDataDirectory},
		checkSpec{"vault", 30 * time.Second, inputs.checkVault},
		checkSpec{"watcher", 30 * time.Second, inputs.checkWatcher},
		checkSpec{"sandbox", 2 * sandbox.SelfTestTimeout, inputs.checkSandbox})
	if len(inputs.Models) == 0 {
		userSettings, _ := settings.Load() // checkDataDirectory reports a corrupt file
		inputs.Models = []string{userSettings.ChatModel}
	}
	for _, name := range inputs.Models {
		specs = append(specs, inputs.newModelCheck(name))
	}
	return runChecks(ctx, specs)
}

// CheckCLI checks only the CLI's path, version and sign-in, without a request to the API.
func CheckCLI(ctx context.Context, dependencies chat.Dependencies) CheckReport {
	return runChecks(ctx, Inputs{Dependencies: dependencies}.listCLIChecks())
}

func runChecks(ctx context.Context, specs []checkSpec) CheckReport {
	results := make([]Check, len(specs))
	var workers sync.WaitGroup
	for i, spec := range specs {
		workers.Go(func() { results[i] = runCheck(ctx, spec) })
	}
	workers.Wait()
	hasFailure := slices.ContainsFunc(results, func(result Check) bool { return result.Status == Failed })
	return CheckReport{OK: !hasFailure, Checks: results}
}

func runCheck(ctx context.Context, spec checkSpec) Check {
	ctx, cancel := context.WithTimeout(ctx, spec.timeout)
	defer cancel()
	detail, err := spec.run(ctx)
	switch {
	case err == nil:
		return Check{spec.name, OK, detail}
	case ctx.Err() != nil:
		detail = fmt.Sprintf("no answer within %.0f s; check your network and the machine's load, then try again",
			spec.timeout.Seconds())
		return Check{spec.name, Unknown, detail}
	case errors.As(err, &inconclusiveError{}):
		return Check{spec.name, Unknown, err.Error()}
	default:
		return Check{spec.name, Failed, err.Error()}
	}
}

package claudecli

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// cliInfo is the CLI's description of itself, from the request "initialize".
type cliInfo struct {
	Version  string          `json:"claude_code_version"`
	Models   []agent.Model   `json:"models"`
	Commands []agent.Command `json:"commands"`
	Account  account         `json:"account"`
}

type account struct {
	TokenSource  string `json:"tokenSource"`
	APIKeySource string `json:"apiKeySource"`
	APIProvider  string `json:"apiProvider"`
}

// getCredential names what is billed: a variable, a cloud provider or "login". It is "" when signed out.
func (info cliInfo) getCredential() string {
	account := info.Account
	switch {
	case account.APIProvider != "" && account.APIProvider != "firstParty":
		return account.APIProvider
	case account.APIKeySource != "" && account.APIKeySource != "none":
		return account.APIKeySource
	case account.TokenSource == "none":
		return ""
	case strings.HasSuffix(account.TokenSource, "_TOKEN"):
		return account.TokenSource
	default:
		return "login"
	}
}

// runStartup initializes and primes the CLI, without a request to the API. It then releases turnLock.
// Close cancels ctx. The requests ignore ctx, since the process's exit ends them.
func (s *Session) runStartup(ctx context.Context, sub *subscription) {
	defer s.unsubscribeAndUnlock(sub)
	results := make(chan *outputLine, 1)
	go s.forwardResults(sub, results)

	s.startErr = s.initializeCLI(ctx, results)
	close(s.initialized)
	if s.startErr != nil {
		s.Terminate()
		return
	}
	if s.shouldPrime() {
		// It builds the system prompt and the tools' schemas. If it fails, the first turn does that.
		_ = s.roundTrip(context.Background(), hostRequest{Subtype: "get_context_usage", Detail: "summary"}, nil)
	}
	// A resumed session always needs this message, whose result reports the cost so far.
	if s.shouldPrime() || s.spec.isResumed {
		s.sendLine(newContextLine(inputBlocks{}))
		select {
		case result := <-results:
			s.totalCostUSD = result.TotalCostUSD
		case <-s.exited:
		}
	}
}

func (s *Session) shouldPrime() bool { return s.spec.shouldPrime && !s.hasTurnRequested.Load() }

// forwardResults drains sub until it ends, and sends each result line for which results has capacity.
func (s *Session) forwardResults(sub *subscription, results chan<- *outputLine) {
	for {
		select {
		case line := <-sub.lines:
			s.rejectIfRequest(line)
			if line.Type == "result" && len(results) == 0 {
				results <- line
			}
		case <-sub.done:
			return
		}
	}
}

// initializeCLI registers the hooks, sets s.info, and verifies that the CLI enforces them.
func (s *Session) initializeCLI(ctx context.Context, results <-chan *outputLine) error {
	var result initializeResult
	err := s.roundTrip(context.Background(), hostRequest{Subtype: "initialize", Hooks: s.spec.hooks}, &result)
	s.info = result.cliInfo
	if err == nil && s.spec.isMCPManaged && s.tunnel != nil {
		servers := map[string]json.RawMessage{"vault": vaultServerConfig}
		err = s.roundTrip(context.Background(), hostRequest{Subtype: "mcp_set_servers", Servers: servers}, nil)
	}
	switch {
	case errors.Is(err, errExited):
		return s.diagnoseEarlyExit(ctx, results)
	case err != nil:
		return s.newError(failure{code: events.ReportedError, reason: err.Error()})
	case IsVersionUnsupported(s.info.Version):
		return s.newError(failure{code: events.SpawnFailed, unsupportedVersion: s.info.Version})
	case s.spec.hooks != nil && (!result.HooksApplied || !result.SupportsHookOnFailure):
		reason := "it did not take the hooks that Sidenote's approvals need, which work from version " + MinVersion
		return s.newError(failure{code: events.SpawnFailed, reason: reason})
	default:
		return nil
	}
}

// diagnoseEarlyExit returns the error of a CLI that exited before it was initialized.
func (s *Session) diagnoseEarlyExit(ctx context.Context, results <-chan *outputLine) error {
	f := s.classifyExit()
	select {
	case result := <-results:
		if s.spec.isResumed {
			return agent.ErrSessionLost
		}
		if result.IsError {
			exitCode := f.exitCode
			f = classifyResult(result, &decoder{})
			f.exitCode = exitCode
		}
	case <-ctx.Done(): // Close has ended the process
	case <-time.After(50 * time.Millisecond):
		// An old CLI exits on an unknown flag.
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		version, _ := s.install.ReadVersion(ctx) // without a version, f stands
		if IsVersionUnsupported(version) {
			f.code = events.SpawnFailed
			f.unsupportedVersion = version
		}
	}
	return s.newError(f)
}

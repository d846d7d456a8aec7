package chat

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zalando/go-keyring"

	"sidenote/backend/events"
)

const (
	keyVariable  = "ANTHROPIC_API_KEY"
	keyService   = "Sidenote"
	keyAccount   = "anthropic-api-key"
	keyHint      = "Set " + keyVariable + ", or store a key in the keychain: in Settings, or with `sidenote key`."
	maxKeyLength = 1024
)

// FindKeySource returns where the API key is: the variable's name, "keychain", or "" if there is none.
func (d Dependencies) FindKeySource(ctx context.Context) string {
	_, source, _ := d.loadKey(ctx) // an error means that no key is available
	return source
}

func (d Dependencies) loadKey(ctx context.Context) (key, source string, err error) {
	if key := strings.TrimSpace(d.Getenv(keyVariable)); key != "" {
		return key, keyVariable, nil
	}
	type lookupResult struct {
		key string
		err error
	}
	results := make(chan lookupResult, 1)
	go func() { // a locked keychain blocks until its password is entered
		key, err := keyring.Get(keyService, keyAccount)
		results <- lookupResult{key, err}
	}()
	select {
	case <-ctx.Done():
		return "", "", ctx.Err()
	case result := <-results:
		if result.err != nil {
			message := "anthropic has no API key. " + keyHint
			return "", "", &events.Error{Code: events.SignedOut, Message: message, Raw: result.err.Error()}
		}
		return result.key, "keychain", nil
	}
}

// StoreKey puts an API key in the system's keychain.
func StoreKey(key string) error {
	key = strings.TrimSpace(strings.TrimPrefix(key, "\ufeff"))
	hasInvalidRune := strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' })
	if key == "" || len(key) > maxKeyLength || hasInvalidRune {
		return errors.New("that is not an API key, which is one word of letters, digits and dashes")
	}
	return wrapKeychainError(keyring.Set(keyService, keyAccount, key))
}

// DeleteKey removes the API key from the keychain, if it is there.
func DeleteKey() error {
	if err := keyring.Delete(keyService, keyAccount); !errors.Is(err, keyring.ErrNotFound) {
		return wrapKeychainError(err)
	}
	return nil
}

func wrapKeychainError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the system's keychain cannot be used (%w); unlock or install one, or set %s", err, keyVariable)
}

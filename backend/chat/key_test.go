package chat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"sidenote/test/harness"
)

func TestKeyComesFromVariableOrKeychain(t *testing.T) {
	keyring.MockInit()
	model := harness.NewModel(t)
	env := map[string]string{"ANTHROPIC_BASE_URL": model.URL}
	dependencies := Dependencies{Getenv: func(name string) string { return env[name] }}
	assertCredential := func(expected string) {
		t.Helper()
		_, init, err := Complete(t.Context(), dependencies, Options{Model: Model{Anthropic, "m"}}, "Hello")
		actual := fmt.Sprint(err)
		if err == nil {
			actual = init.Auth + " " + model.LastRequest().Header.Get("Authorization")
		}
		if !strings.HasPrefix(actual, expected) {
			t.Errorf("the credential is %q, expected %q", actual, expected)
		}
	}
	assertCredential("anthropic has no API key")
	if StoreKey("two words") == nil || StoreKey("\ufeffstored\r\n") != nil {
		t.Error("StoreKey must accept exactly one word, with any line ending")
	}
	assertCredential("keychain Bearer stored")
	env[keyVariable] = "given"
	assertCredential("ANTHROPIC_API_KEY Bearer given")
	delete(env, keyVariable)
	for range 2 { // the second call finds no key
		if err := DeleteKey(); err != nil {
			t.Error(err)
		}
	}
	assertCredential("anthropic has no API key")
}

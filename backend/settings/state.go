package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
)

// stateVersion is the format version of the small files that hold one value each.
const stateVersion = 1

type stateFile[T any] struct {
	Version int `json:"version"`
	Value   T   `json:"value"`
}

// LoadState reads a value that SaveState stored. A missing file gives the zero value.
func LoadState[T any](path string) (T, error) {
	var stored stateFile[T]
	var zero T
	data, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return zero, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if stored.Version > stateVersion {
		return zero, fmt.Errorf("%s: %w", path, errNewerState)
	}
	if err != nil {
		return zero, fmt.Errorf("read %s: %w", path, err)
	}
	return stored.Value, nil
}

var errNewerState = errors.New("a newer Sidenote wrote this file; update Sidenote")

// SaveState stores a value with its format's version, unless the file has a newer version.
func SaveState[T any](path string, value T) error {
	if _, err := LoadState[json.RawMessage](path); errors.Is(err, errNewerState) {
		return err
	}
	data, err := json.Marshal(stateFile[T]{stateVersion, value})
	if err != nil {
		return err
	}
	return WriteFile(path, data)
}

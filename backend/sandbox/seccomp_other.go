//go:build !linux

package sandbox

import "errors"

func writeSeccompFilter(string) error { return errors.ErrUnsupported }

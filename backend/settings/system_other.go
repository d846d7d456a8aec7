//go:build !linux && !darwin && !windows

package settings

import "io/fs"

func readDirectoryID(string) directoryID { return directoryID{} }

func isCloudPlaceholder(fs.FileInfo) bool { return false }

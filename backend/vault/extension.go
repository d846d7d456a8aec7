package vault

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// extensionPattern matches what can be a file extension, as opposed to the end of "Fig. 1 map" or "v1.2".
var extensionPattern = regexp.MustCompile(`^\.\d?[A-Za-z][A-Za-z\d]{0,11}$`)

// commonExtensions is a fixed list, because the system's MIME table differs between machines.
var commonExtensions = strings.Fields(`
	.avif .bmp .gif .heic .ico .jfif .jpeg .jpg .png .svg .tif .tiff .webp
	.3gp .aac .avi .flac .m4a .m4v .mkv .mov .mp3 .mp4 .ogg .ogv .opus .wav .webm
	.base .canvas .csv .doc .docx .epub .htm .html .markdown .md .odp .ods .odt .pdf .ppt .pptx .rtf .tex .tsv .txt
	.xls .xlsx .7z .bak .gz .tar .tgz .zip
	.bib .css .ics .ini .js .json .log .py .sh .sql .toml .ts .xml .yaml .yml`)

// preserveExtension appends the extension of the attachment oldPath to newPath, unless newPath has its own.
// Only a common extension replaces a common one, so cat.png renamed to example.com is still an image.
func preserveExtension(oldPath, newPath string) string {
	oldExtension, newExtension := path.Ext(oldPath), path.Ext(newPath)
	isCommon := func(extension string) bool { return slices.Contains(commonExtensions, strings.ToLower(extension)) }
	hasOwn := isCommon(newExtension) || !isCommon(oldExtension) && extensionPattern.MatchString(newExtension)
	if hasOwn || !extensionPattern.MatchString(oldExtension) {
		return newPath
	}
	return newPath + oldExtension
}

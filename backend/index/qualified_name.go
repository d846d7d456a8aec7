package index

import (
	"path"
	"slices"

	"sidenote/backend/note"
)

// QualifyName returns as much of the end of file as tells it from the other files of its name: with its parent
// directory, or else with all of them. It returns "" if no other file has its name. file need not exist.
func (r *Resolver) QualifyName(file string) string {
	key := note.NormalizeName(file)
	hasOther := func(files []*File) bool {
		return slices.ContainsFunc(files, func(f *File) bool { return f.key != key && f.key != key+".md" })
	}
	directory := path.Dir(file)
	switch {
	case !hasOther(r.byName.getFiles(getBaseName(key))):
		return ""
	case directory == ".":
		return "/" + file
	case hasOther(r.byParentAndName.getFiles(getParentAndName(key))):
		return file
	default:
		return path.Base(directory) + "/" + path.Base(file)
	}
}

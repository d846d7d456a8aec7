package scanner

import (
	"maps"
	"slices"
)

// DetectMoves calls onMove for each pair of a removed and an added file with equal keys, trying keyFuncs in
// order. The zero key matches nothing. onMove deletes the pairs that it accepts from the maps.
func DetectMoves[F any, K comparable](
	removed, added map[string]F, onMove func(from, to string), keyFuncs ...func(F) K,
) {
	var zero K
	for _, getKey := range keyFuncs {
		if len(removed) == 0 || len(added) == 0 {
			return
		}
		sources := map[K][]string{}
		for _, from := range slices.Sorted(maps.Keys(removed)) {
			if key := getKey(removed[from]); key != zero {
				sources[key] = append(sources[key], from)
			}
		}
		if len(sources) == 0 {
			continue
		}
		for _, to := range slices.Sorted(maps.Keys(added)) {
			if key := getKey(added[to]); len(sources[key]) > 0 {
				onMove(sources[key][0], to)
				sources[key] = sources[key][1:]
			}
		}
	}
}

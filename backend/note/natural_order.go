package note

import "strings"

// AppendNaturalKey appends the key by which folded text sorts bytewise with 2 before 10.
func AppendNaturalKey(key []byte, folded string) []byte {
	for i := 0; i < len(folded); {
		end := i
		for end < len(folded) && '0' <= folded[end] && folded[end] <= '9' {
			end++
		}
		if end == i {
			key = append(key, folded[i])
			i++
			continue
		}
		digits := strings.TrimLeft(folded[i:end], "0")
		key = append(key, '0', byte(min(len(digits)+1, 255))) // a longer number sorts later
		key = append(key, digits...)
		i = end
	}
	return key
}

package pattern

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestFindAllReturnsByteOffsets(t *testing.T) {
	for _, c := range []struct {
		source, flags, text string
		expected            [][]int
	}{
		{`(?<first>é)(x)?(b)`, "i", "aÉb", [][]int{{1, 4, 1, 3, -1, -1, 3, 4}}},
		{`[\u4e00-\u9fa5]`, "g", "a汉字", [][]int{{1, 4}, {4, 7}}},
		{`a(?!b)`, "", "ab ac", [][]int{{3, 4}}},
		{`a$`, "m", "a\r\na", [][]int{{0, 1}, {3, 4}}},
		{`a`, "y", "aaba", [][]int{{0, 1}, {1, 2}}},
		{`x*`, "", "a", [][]int{{0, 0}, {1, 1}}},
		{Escape("a. (b)-#"), "", "a. (b)-#", [][]int{{0, 8}}},
	} {
		p, err := Compile(c.source, c.flags)
		if err != nil {
			t.Fatal(err)
		}
		actual, err := p.FindAll(c.text, -1)
		if diff := cmp.Diff(c.expected, actual); diff != "" || err != nil {
			t.Errorf("/%s/%s: %v\n%s", c.source, c.flags, err, diff)
		}
	}
}

func TestInvalidPatternIsNamed(t *testing.T) {
	for source, flags := range map[string]string{"[a": "", "a": "z"} {
		if _, err := Compile(source, flags); err == nil || !strings.Contains(err.Error(), "/"+source+"/") {
			t.Errorf("/%s/%s: actual %v", source, flags, err)
		}
	}
}

func TestPatternFailsAtOnceAfterATimeout(t *testing.T) {
	defer func(original time.Duration) { matchTimeout = original }(matchTimeout)
	matchTimeout = 10 * time.Millisecond
	p, err := Compile(`^(a|aa|a*a)+\1$`, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{strings.Repeat("a", 200) + "secret", "aa"} {
		if _, err := p.Match(text); !errors.Is(err, ErrLimit) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%d bytes: actual %v", len(text), err)
		}
	}
}

package authorship

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// applyChange is Record.ApplyChange for the turn turnNumber, or 0 for the user, through the stored form.
func applyChange(t *testing.T, record *Record, before, after string, turnNumber int) *Record {
	var author *Author
	if turnNumber > 0 {
		author = &Author{Conversation: "c", Turn: turnNumber}
	}
	record.ApplyChange(before, after, author)
	data, err := json.Marshal(record)
	if err == nil {
		record, err = Decode(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return record
}

// annotateText returns text with each span as "<TURN text>".
func annotateText(record *Record, text string) string {
	for _, span := range slices.Backward(record.ListSpans(text)) {
		turnNumber := record.Authors[span.Author].Turn
		text = fmt.Sprintf("%s<%d %s>%s", text[:span.From], turnNumber, text[span.From:span.To], text[span.To:])
	}
	return text
}

func TestAuthorsFollowChanges(t *testing.T) {
	const mine = "I wrote this sentence by myself."
	const added = "The agent then added a second one."
	type version struct {
		turnNumber int
		text       string
	}
	for name, test := range map[string]struct {
		versions []version
		expected string
	}{
		"insertion": {[]version{{1, mine + " " + added + " Done."}}, mine + " <1 " + added + " Done.>"},
		"one word":  {[]version{{1, "I wrote this line by myself."}}, "I wrote this <1 line> by myself."},
		"typing inside": {
			[]version{{0, ""}, {1, added}, {0, "The agent then added a much longer one."}},
			"<1 The agent then added a >much longer<1  one.>",
		},
		"cut, save and paste": {
			[]version{{1, mine + "\n\n" + added}, {0, mine}, {0, added + "\n\n" + mine}},
			"<1 " + added + ">\n\n" + mine,
		},
		"the agent moves the user's text": {
			[]version{{1, mine + "\n\n" + added}, {2, added}, {2, added + "\n\n" + mine}},
			"<1 " + added + ">\n\n" + mine,
		},
		"undo": {[]version{{1, "I wrote this line by myself."}, {0, mine}}, mine},
		"a short line recurs": {
			[]version{{1, mine + "\nDone.\n" + added}, {0, mine + "\nDone.\n" + added + "\nDone."}},
			mine + "\n<1 Done.>\n<1 " + added + ">\nDone.",
		},
		"Chinese": {
			[]version{{0, "It is $12 now. 这是我写的。\n"}, {1, "It is $9 now. 这是我写的。这是代理加的。\n"}},
			"It is <1 $9> now. 这是我写的。<1 这是代理加的。>\n",
		},
	} {
		record := &Record{}
		text := mine
		for _, next := range test.versions {
			record = applyChange(t, record, text, next.text, next.turnNumber)
			text = next.text
		}
		if actual := annotateText(record, text); actual != test.expected {
			t.Errorf("%s: %q, expected %q", name, actual, test.expected)
		}
	}
}

// Whoever moves, removes or restores whole sentences, each keeps the turn that first inserted it.
func TestSentencesKeepTheirFirstAuthor(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		record := &Record{}
		var lines []string
		annotatedLines := map[string]string{}
		for step := 1; step <= 30; step++ {
			before := strings.Join(lines, "\n")
			turnNumber := step * random.IntN(2)
			if random.IntN(3) > 0 || len(lines) == 0 {
				line := fmt.Sprintf("first%[1]d second%[1]d third%[1]d fourth%[1]d", step)
				annotatedLines[line] = line
				if turnNumber > 0 {
					annotatedLines[line] = fmt.Sprintf("<%d %s>", turnNumber, line)
				}
				lines = slices.Insert(lines, random.IntN(len(lines)+1), line)
			} else {
				index := random.IntN(len(lines))
				line := lines[index]
				lines = slices.Delete(lines, index, index+1)
				record = applyChange(t, record, before, strings.Join(lines, "\n"), turnNumber)
				before = strings.Join(lines, "\n")
				lines = slices.Insert(lines, random.IntN(len(lines)+1), line)
			}
			text := strings.Join(lines, "\n")
			record = applyChange(t, record, before, text, turnNumber)
			for i, actual := range strings.Split(annotateText(record, text), "\n") {
				if expected := annotatedLines[lines[i]]; actual != expected {
					t.Fatalf("seed %d, step %d: %q, expected %q", seed, step, actual, expected)
				}
			}
		}
	}
}

func TestRecordForgetsOldSentences(t *testing.T) {
	record := &Record{}
	text := ""
	for step := range 40 {
		var next strings.Builder
		for line := range 100 {
			fmt.Fprintf(&next, "This is the line %d of the step %d.\n", line, step)
		}
		record.ApplyChange(text, next.String(), &Author{})
		text = next.String()
	}
	if count := len(record.Sentences); count > maxAbsentSentences+300 {
		t.Errorf("the record has %d sentences", count)
	}
}

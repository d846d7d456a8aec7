package events

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite testdata/all_types.ndjson")

// populate sets every field of value, at any depth, to a value that is not zero.
func populate(value reflect.Value) {
	switch target := value.Addr().Interface().(type) {
	case *time.Time:
		*target = time.Date(2030, 1, 2, 3, 4, 5, 6e6, time.UTC)
		return
	case *json.RawMessage:
		*target = json.RawMessage(`{"a":"<b>"}`)
		return
	case *map[string]string:
		*target = map[string]string{"b": "1", "a": "2"}
		return
	}
	switch value.Kind() {
	case reflect.String:
		value.SetString("<é\u2028>")
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		populate(value.Elem())
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		populate(value.Index(0))
	case reflect.Struct:
		for _, field := range value.Fields() {
			populate(field)
		}
	default:
		value.Set(reflect.ValueOf(1).Convert(value.Type()))
	}
}

// The golden file has two lines per event type: one with every field zero, and one with every field set.
// Stored logs must stay readable, so an update may only add optional fields.
func TestStoredNamesAndFieldsMatchGoldenFile(t *testing.T) {
	var actual strings.Builder
	for _, name := range typeNames {
		zero, err := codecs[name].decode([]byte("{}"))
		if err != nil || zero.storedType() != name {
			t.Fatalf("the codec of %s returned %T, %v", name, zero, err)
		}
		populated := reflect.New(reflect.TypeOf(zero)).Elem()
		populate(populated)
		for i, body := range []Body{zero, populated.Interface().(Body)} {
			event := Event{Type: name, Conversation: "c", Seq: 2, Turn: 1, Body: body}
			line, err := event.MarshalJSON()
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprintf(&actual, "%s\n", line)
			var decoded Event
			if err := decoded.UnmarshalJSON(line); err != nil {
				t.Fatal(err)
			}
			// A nil RawMessage decodes as the literal null, so only the populated body round-trips.
			if diff := cmp.Diff(event, decoded); i == 1 && diff != "" {
				t.Errorf("%s (-encoded +decoded):\n%s", name, diff)
			}
		}
	}
	const goldenPath = "testdata/all_types.ndjson"
	if *update {
		if err := os.WriteFile(goldenPath, []byte(actual.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expected, err := os.ReadFile(goldenPath)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(expected), "\r\n", "\n"), actual.String()); diff != "" {
		t.Errorf("%s (-expected +actual):\n%s", goldenPath, diff)
	}
}

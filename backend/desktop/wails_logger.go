package desktop

import (
	"context"
	"log/slog"
	"regexp"
)

// WailsLogger forwards Wails's warnings and errors to the diagnostic log. Wails quotes the whole message of a
// failed call, whose arguments may be note text, a prompt or a key, so only recognised fragments are kept.
type WailsLogger struct{}

var (
	boundMethodPattern = regexp.MustCompile(`^process message error: C\{"name":"(desktop\.\w+\.\w+)"`)
	wailsCausePattern  = regexp.MustCompile(`error parsing arguments|not registered|Unknown message from front end|` +
		`json: unsupported (value|type)|` +
		`runtime error: (index out of range|slice bounds out of range|invalid memory address)`)
)

func (WailsLogger) Print(string)           {}
func (WailsLogger) Trace(string)           {}
func (WailsLogger) Debug(string)           {}
func (WailsLogger) Info(string)            {}
func (WailsLogger) Warning(message string) { logWailsMessage(slog.LevelWarn, message) }
func (WailsLogger) Error(message string)   { logWailsMessage(slog.LevelError, message) }

// Fatal only logs; Wails exits afterwards.
func (WailsLogger) Fatal(message string) { logWailsMessage(slog.LevelError, message) }

func logWailsMessage(level slog.Level, message string) {
	var attributes []slog.Attr
	if match := boundMethodPattern.FindStringSubmatch(message); match != nil {
		attributes = append(attributes, slog.String("method", match[1]))
	}
	if cause := wailsCausePattern.FindString(message); cause != "" {
		attributes = append(attributes, slog.String("cause", cause))
	}
	slog.LogAttrs(context.Background(), level, "wails reported a failure", attributes...)
}

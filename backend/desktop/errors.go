package desktop

import (
	"encoding/json"
	"log/slog"

	"sidenote/backend/diagnostics"
	"sidenote/backend/errcode"
)

// FormatError is Wails's ErrorFormatter. It returns {"code", "message"} as a JSON string, because Wails passes
// the value to JavaScript's Error constructor, which would flatten an object. frontend/src/bridge decodes it.
func FormatError(err error) any {
	code := errcode.Get(err)
	if code != errcode.Cancelled {
		slog.Warn("bound call failed", diagnostics.RedactError(err))
	}
	encoded, _ := json.Marshal(map[string]string{"code": string(code), "message": err.Error()}) // strings always encode
	return string(encoded)
}

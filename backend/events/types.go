package events

// Body is the type-specific part of an event.
type Body interface {
	// storedType returns the value of the event's "type" field.
	storedType() string
}

// The stored name of each event type. Logs on disk and other programs depend on these values: never change one.
// build/tsgen finds the stored name of the Body X in the constant TypeX.
const (
	TypePrompt        = "Prompt"
	TypeInit          = "Init"
	TypeTextDelta     = "TextDelta"
	TypeThinkingDelta = "ThinkingDelta"
	TypeRetract       = "Retract"
	TypeToolStart     = "ToolStart"
	TypeToolInput     = "ToolInput"
	TypeToolDone      = "ToolDone"
	TypeAsk           = "Ask"
	TypeAnswer        = "Answer"
	TypeNotice        = "Notice"
	TypeResult        = "Result"
	TypeChanges       = "Changes"
	TypeDone          = "Done"
	TypeUndone        = "Undone"
	TypeRenamed       = "Renamed"
	TypeAllowed       = "Allowed"
	TypeForked        = "Forked"
)

func (Prompt) storedType() string        { return TypePrompt }
func (Init) storedType() string          { return TypeInit }
func (TextDelta) storedType() string     { return TypeTextDelta }
func (ThinkingDelta) storedType() string { return TypeThinkingDelta }
func (Retract) storedType() string       { return TypeRetract }
func (ToolStart) storedType() string     { return TypeToolStart }
func (ToolInput) storedType() string     { return TypeToolInput }
func (ToolDone) storedType() string      { return TypeToolDone }
func (Ask) storedType() string           { return TypeAsk }
func (Answer) storedType() string        { return TypeAnswer }
func (Notice) storedType() string        { return TypeNotice }
func (Result) storedType() string        { return TypeResult }
func (Changes) storedType() string       { return TypeChanges }
func (Done) storedType() string          { return TypeDone }
func (Undone) storedType() string        { return TypeUndone }
func (Renamed) storedType() string       { return TypeRenamed }
func (Allowed) storedType() string       { return TypeAllowed }
func (Forked) storedType() string        { return TypeForked }

// codecs maps each stored name to the codec of its Body.
var codecs = map[string]codec{
	TypePrompt:        newCodec[Prompt](),
	TypeInit:          newCodec[Init](),
	TypeTextDelta:     newCodec[TextDelta](),
	TypeThinkingDelta: newCodec[ThinkingDelta](),
	TypeRetract:       newCodec[Retract](),
	TypeToolStart:     newCodec[ToolStart](),
	TypeToolInput:     newCodec[ToolInput](),
	TypeToolDone:      newCodec[ToolDone](),
	TypeAsk:           newCodec[Ask](),
	TypeAnswer:        newCodec[Answer](),
	TypeNotice:        newCodec[Notice](),
	TypeResult:        newCodec[Result](),
	TypeChanges:       newCodec[Changes](),
	TypeDone:          newCodec[Done](),
	TypeUndone:        newCodec[Undone](),
	TypeRenamed:       newCodec[Renamed](),
	TypeAllowed:       newCodec[Allowed](),
	TypeForked:        newCodec[Forked](),
}

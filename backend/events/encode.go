package events

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"time"
)

// Header holds the fields that every event has.
type Header struct {
	Type         string    `json:"type"`
	Conversation string    `json:"conversation"`
	Seq          int       `json:"seq"`
	Turn         int       `json:"turn"`
	Time         time.Time `json:"time"`
}

// Event is one line of a log. In JSON, header and body are one flat object.
type Event struct {
	Header
	Body Body // nil for a type that this version does not define
}

// marshalOptions select the output of encoding/json. HTML is not escaped, so that a log can be searched undecoded.
var marshalOptions = jsonv2.JoinOptions(json.DefaultOptionsV1(), jsontext.EscapeForHTML(false))

// codec converts one type of Body to and from a flat JSON object.
type codec struct {
	encode func(Header, Body) ([]byte, error)
	decode func([]byte) (Body, error)
}

func newCodec[B Body]() codec {
	type flatEvent struct {
		Header
		Body B `json:",embed"`
	}
	return codec{
		encode: func(header Header, body Body) ([]byte, error) {
			typed, ok := body.(B)
			if !ok {
				return nil, fmt.Errorf("the event body has type %T, expected %T", body, typed)
			}
			return jsonv2.Marshal(&flatEvent{header, typed}, marshalOptions)
		},
		decode: func(data []byte) (Body, error) {
			var body B
			err := json.Unmarshal(data, &body)
			return body, err
		},
	}
}

// MarshalJSON encodes e as one object on one line, with "type" as its first field.
func (e Event) MarshalJSON() ([]byte, error) {
	if e.Body == nil {
		return jsonv2.Marshal(&e.Header, marshalOptions)
	}
	return codecs[e.Body.storedType()].encode(e.Header, e.Body)
}

// UnmarshalJSON decodes a line of a log. It ignores unknown fields, and leaves Body nil for an unknown type.
func (e *Event) UnmarshalJSON(data []byte) error {
	*e = Event{}
	if err := json.Unmarshal(data, &e.Header); err != nil {
		return err
	}
	if e.Type == "" {
		return errors.New(`the event has no "type" field`)
	}
	var err error
	if c, ok := codecs[e.Type]; ok {
		e.Body, err = c.decode(data)
	}
	return err
}

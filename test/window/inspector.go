package window

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/gorilla/websocket"
)

// An inspector is a client of WebKit's remote inspector protocol, which wraps each message for the page as a string
// inside a message for its target.
type inspector struct {
	conn       *websocket.Conn
	target     string
	lastCallID int
}

var socketPathPattern = regexp.MustCompile(`/socket/\d+/\d+/\w+`)

func connectInspector(address string) (*inspector, error) {
	response, err := http.Get("http://" + address)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	listing, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	path := socketPathPattern.Find(listing)
	if path == nil {
		return nil, errors.New("no page is listed yet")
	}
	conn, _, err := websocket.DefaultDialer.Dial("ws://"+address+string(path), nil)
	if err != nil {
		return nil, err
	}
	in := &inspector{conn: conn}
	for in.target == "" {
		if _, err := in.readMessage(); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
	}
	return in, nil
}

type reply struct {
	ID     int
	Error  *struct{ Message string }
	Result struct {
		WasThrown bool
		Result    struct {
			ObjectID, Description string
			Value                 json.RawMessage
		}
	}
}

// readMessage reads one message, and returns the reply that it contains, or the zero reply.
func (in *inspector) readMessage() (reply, error) {
	var message struct {
		reply
		Method string
		Params struct {
			Message    string
			TargetInfo struct{ TargetID, Type string }
		}
	}
	if err := errors.Join(in.conn.SetReadDeadline(time.Now().Add(4*timeout)), in.conn.ReadJSON(&message)); err != nil {
		return reply{}, err
	}
	var inner reply
	switch {
	case message.Error != nil:
		return message.reply, nil
	case message.Method == "Target.targetCreated" && message.Params.TargetInfo.Type == "page":
		in.target = message.Params.TargetInfo.TargetID
	case message.Method == "Target.dispatchMessageFromTarget":
		return inner, json.Unmarshal([]byte(message.Params.Message), &inner)
	}
	return inner, nil
}

type object = map[string]any

func (in *inspector) callMethod(method string, params object) (reply, error) {
	in.lastCallID++
	inner, err := json.Marshal(object{"id": in.lastCallID, "method": method, "params": params})
	if err != nil {
		return reply{}, err
	}
	err = in.conn.WriteJSON(object{
		"id": in.lastCallID, "method": "Target.sendMessageToTarget",
		"params": object{"targetId": in.target, "message": string(inner)},
	})
	var r reply
	for err == nil && r.ID != in.lastCallID {
		r, err = in.readMessage()
	}
	switch {
	case err != nil:
		return r, err
	case r.Error != nil:
		return r, errors.New(r.Error.Message)
	case r.Result.WasThrown:
		return r, fmt.Errorf("the page threw %s%s", r.Result.Result.Description, r.Result.Result.Value)
	}
	return r, nil
}

// outcomeTemplate wraps an expression in a promise that settles on a reload, and that never rejects: the page would
// report a rejection as its own error.
const outcomeTemplate = `new Promise((settle) => {
	onpagehide = () => settle({ threw: "the page is reloading" });
	(async () => (%s
	))().then((value) => settle({ value: value ?? null }), (error) => settle({ threw: String(error) }));
})`

// evaluate awaits a JavaScript expression and decodes its value into result.
func (in *inspector) evaluate(expression string, result any) error {
	promise, err := in.callMethod("Runtime.evaluate", object{"expression": fmt.Sprintf(outcomeTemplate, expression)})
	if err != nil {
		return err
	}
	settled, err := in.callMethod("Runtime.awaitPromise",
		object{"promiseObjectId": promise.Result.Result.ObjectID, "returnByValue": true})
	if err != nil {
		return err
	}
	var outcome struct {
		Value json.RawMessage
		Threw string
	}
	if err := json.Unmarshal(settled.Result.Result.Value, &outcome); err != nil {
		return err
	}
	if outcome.Threw != "" {
		return errors.New(outcome.Threw)
	}
	return json.Unmarshal(outcome.Value, result)
}

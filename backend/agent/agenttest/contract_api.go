package agenttest

import (
	"net/http"

	"sidenote/backend/demo"
)

// ToAPIScript returns the script of a Messages API that behaves as turn describes, for a provider that has a real
// model client. toolCall is the block that it sends if turn.CallsTool.
func (turn ScriptedTurn) ToAPIScript(toolCall demo.Block) demo.Script {
	return func(request demo.Request) demo.Reply {
		if turn.Fails {
			return demo.Reply{Status: http.StatusNotFound}
		}
		if turn.CallsTool && request.GetCurrentTurn().Step == 0 {
			return request.AdaptToolCalls(demo.NewReply(toolCall))
		}
		reply := demo.NewReply(demo.NewTextBlock(turn.TextDeltas...))
		if turn.Stalls {
			reply.Fault = demo.Stall
		}
		return reply
	}
}

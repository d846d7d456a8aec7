package claudecli

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"reflect"
	"strings"
	"testing"

	"sidenote/backend/agent"
)

// The CLI distinguishes an absent member from an empty one, and ignores a settings file that has a null.
func TestInputEncoding(t *testing.T) {
	primer := newContextLine(inputBlocks{})
	primer.UUID = "U"
	image := agent.Message{Parts: []agent.Part{{MediaType: "image/png", Data: []byte("a")}}}
	for _, test := range []struct {
		value    any
		expected string
	}{
		{
			primer,
			`{"type":"user","uuid":"U","parent_tool_use_id":null,"message":{"role":"user","content":[]},` +
				`"client_composed":true,"shouldQuery":false}`,
		},
		{
			buildContent(image),
			`[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"YQ=="}},` +
				`{"type":"text","text":""}]`,
		},
		{
			hostResponse{Subtype: "success", RequestID: "R", Result: hookResult{}},
			`{"subtype":"success","request_id":"R","response":{}}`,
		},
		{
			runtimeSettings{Permissions: permissionSettings{Deny: []string{}}},
			`{"permissions":{"deny":[]}}`,
		},
		{
			agentConfig{isTrusted: true}.buildSettings("/shell"),
			`{"enabledPlugins":{"cc-plugin-plugin-authoring@builtin":false},"useAutoModeDuringPlan":false,` +
				`"sandbox":{"enabled":false,"autoAllowBashIfSandboxed":false},"permissions":{` +
				`"ask":["Edit","Write","WebFetch","WebSearch","mcp__vault"],"allow":["Bash","PowerShell"]},` +
				`"env":{"CLAUDE_CODE_SHELL_PREFIX":"/shell","CLAUDE_CODE_SIMPLE":"0"},"plansDirectory":"",` +
				`"claudeMdExcludes":[]}`,
		},
	} {
		if actual := string(mustMarshal(test.value)); actual != test.expected {
			t.Errorf("%T encodes as\n%s, expected\n%s", test.value, actual, test.expected)
		}
	}
}

// encoding/json ignores the case of names, which would hide a wrong tag.
func TestOutputTagsMatchRecordingExactly(t *testing.T) {
	for _, data := range readRecording(t) {
		expected := parseLine(data)
		expected.raw = ""
		actual := &outputLine{}
		err := jsonv2.Unmarshal(data, actual, json.DefaultOptionsV1(), jsonv2.MatchCaseInsensitiveNames(false))
		if !reflect.DeepEqual(actual, expected) {
			t.Errorf("a case-sensitive decoder reads %s differently (error: %v)", strings.TrimSpace(string(data)), err)
		}
	}
}

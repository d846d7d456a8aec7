package chat

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"sidenote/backend/agent"
	"sidenote/backend/agent/watchdog"
	"sidenote/backend/events"
)

const (
	maxOutputTokens = 32_000
	// maxErrorSize is the most bytes of an error's message, and of its raw response.
	maxErrorSize = 16 << 10
)

var apiIdleLimits = watchdog.Limits{Warning: 15 * time.Second, Timeout: 5 * time.Minute}

// apiClient is the modelClient of the anthropic recipe.
type apiClient struct {
	service   anthropic.MessageService
	model     Model
	request   anthropic.MessageNewParams // its Messages are the history
	key       string
	keySource string
}

func openAPIClient(ctx context.Context, dependencies Dependencies, options Options) (modelClient, error) {
	if dependencies.CheckEnv != nil {
		if err := dependencies.CheckEnv(ctx); err != nil {
			return nil, err
		}
	}
	httpClient, err := newHTTPClient(dependencies.Getenv)
	if err != nil {
		return nil, err
	}
	key, keySource, err := dependencies.loadKey(ctx)
	if err != nil {
		return nil, err
	}
	endpoint := option.WithEnvironmentProduction()
	if baseURL := dependencies.Getenv("ANTHROPIC_BASE_URL"); baseURL != "" {
		endpoint = option.WithBaseURL(baseURL)
	}
	return &apiClient{
		service:   anthropic.NewMessageService(endpoint, option.WithAPIKey(key), option.WithHTTPClient(httpClient)),
		model:     options.Model,
		request:   buildRequest(options),
		key:       key,
		keySource: keySource,
	}, nil
}

func buildRequest(options Options) anthropic.MessageNewParams {
	request := anthropic.MessageNewParams{
		Model:        options.Model.ID,
		MaxTokens:    maxOutputTokens,
		OutputConfig: anthropic.OutputConfigParam{Effort: anthropic.OutputConfigEffort(options.Effort)},
	}
	if options.Model.Recipe.Features.CacheControl {
		request.CacheControl = anthropic.NewCacheControlEphemeralParam() // it covers all up to the last message
	}
	if systemPrompt := options.buildSystemPrompt(""); !isBlank(systemPrompt) {
		request.System = []anthropic.TextBlockParam{{Text: systemPrompt}}
	}
	for _, tool := range options.listTools() {
		schema := anthropic.ToolInputSchemaParam{Required: tool.InputSchema.Required, Properties: json.RawMessage("{}")}
		if len(tool.InputSchema.Properties) > 0 {
			schema.Properties = json.RawMessage(formatJSON(tool.InputSchema.Properties))
		}
		request.Tools = append(request.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description), InputSchema: schema,
		}})
	}
	return request
}

func (c *apiClient) isAlive() bool { return true }

func (c *apiClient) close() error { return nil }

func (c *apiClient) prepareRequest(context.Context) (agent.SessionInfo, error) {
	return agent.SessionInfo{Credential: c.keySource}, nil
}

func (c *apiClient) replayMessage(_ context.Context, message chatMessage) error {
	c.appendMessage(message)
	return nil
}

func (c *apiClient) appendMessage(message chatMessage) {
	var blocks []anthropic.ContentBlockParamUnion
	for _, part := range message.Parts {
		blocks = append(blocks, newAttachmentBlock(part))
	}
	if !isBlank(message.Text) {
		blocks = append(blocks, anthropic.NewTextBlock(message.Text))
	}
	for _, call := range message.Calls {
		if message.FromModel {
			blocks = append(blocks, anthropic.NewToolUseBlock(call.ID, call.Input, call.Name))
		} else {
			blocks = append(blocks, anthropic.NewToolResultBlock(call.ID, call.Output, call.Status != events.ToolOK))
		}
	}
	switch {
	case len(blocks) == 0:
	case message.FromModel:
		c.request.Messages = append(c.request.Messages, anthropic.NewAssistantMessage(blocks...))
	default:
		c.request.Messages = append(c.request.Messages, anthropic.NewUserMessage(blocks...))
	}
}

func newAttachmentBlock(part agent.Part) anthropic.ContentBlockParamUnion {
	data := base64.StdEncoding.EncodeToString(part.Data)
	switch part.MediaType {
	case "":
		return anthropic.NewTextBlock(part.Text)
	case "application/pdf":
		return anthropic.NewDocumentBlock(anthropic.Base64PDFSourceParam{Data: data})
	default:
		return anthropic.NewImageBlockBase64(part.MediaType, data)
	}
}

func (c *apiClient) sendMessage(
	ctx context.Context, message chatMessage, blockPrefix string, emit func(events.Body),
) (modelReply, error) {
	emit(events.Init{Model: c.model.ID, Auth: c.keySource})
	c.appendMessage(message)
	response, err := c.streamResponse(ctx, blockPrefix, emit)
	usage := events.Usage{
		InputTokens:      int(response.Usage.InputTokens),
		OutputTokens:     int(response.Usage.OutputTokens),
		CacheReadTokens:  int(response.Usage.CacheReadInputTokens),
		CacheWriteTokens: int(response.Usage.CacheCreationInputTokens),
	}
	reply := modelReply{
		Usage:         usage,
		CostUSD:       c.model.estimateCost(usage),
		ContextTokens: usage.InputTokens + usage.CacheReadTokens + usage.CacheWriteTokens + usage.OutputTokens,
	}
	if err != nil {
		return reply, cmp.Or(ctx.Err(), c.classifyError(err))
	}
	reply.Text, reply.calls = extractContent(response)
	switch response.StopReason {
	case anthropic.StopReasonToolUse, anthropic.StopReasonEndTurn:
		reply.invalidatesClient = isBlank(reply.Text) && len(reply.calls) == 0
	case anthropic.StopReasonRefusal:
		reply.Refused = true
	default: // it may end in a partial call, or in thinking that has no signature
		reply.invalidatesClient = true
		reply.Incomplete = true
		emit(events.Notice{Code: "cut_short", Text: fmt.Sprintf("The answer was cut short (%s).", response.StopReason)})
	}
	// The API requires all of its thinking blocks or none, and rejects a blank text block, even one of its own.
	response.Content = slices.DeleteFunc(response.Content, func(block anthropic.ContentBlockUnion) bool {
		return block.Type == "text" && isBlank(block.Text)
	})
	c.request.Messages = append(c.request.Messages, response.ToParam())
	return reply, nil
}

// extractContent returns the text of response, and its calls unless their input may be truncated.
func extractContent(response anthropic.Message) (text string, calls []toolCall) {
	var texts []string
	for _, block := range response.Content {
		if block.Type == "text" && block.Text != "" {
			texts = append(texts, block.Text)
		} else if block.Type == "tool_use" && response.StopReason == anthropic.StopReasonToolUse {
			calls = append(calls, toolCall{ID: block.ID, Name: block.Name, Input: block.Input})
		}
	}
	return strings.Join(texts, "\n\n"), calls
}

// streamResponse makes one request. With an error, response is the part that has arrived.
func (c *apiClient) streamResponse(
	ctx context.Context, blockPrefix string, emit func(events.Body),
) (response anthropic.Message, err error) {
	idleWatchdog := watchdog.New(&apiIdleLimits)
	ctx, stopWatching := idleWatchdog.Watch(ctx, emit)
	defer stopWatching()

	stream := c.service.NewStreaming(ctx, c.request,
		withRetryNotices(emit),
		withReadCallback(idleWatchdog.KeepAlive),
		option.WithStreamIdleTimeout(0)) // the SDK's timeout would race with the watchdog's, and has another error
	defer stream.Close()
	for stream.Next() {
		idleWatchdog.Reset()
		event := stream.Current()
		if err := response.Accumulate(event); err != nil {
			return response, err
		}
		blockID := fmt.Sprintf("%s.%d", blockPrefix, event.Index)
		switch {
		case event.Delta.Text != "":
			emit(events.TextDelta{Block: blockID, Text: event.Delta.Text})
		case event.Delta.Thinking != "":
			emit(events.ThinkingDelta{Block: blockID, Text: event.Delta.Thinking})
		}
	}
	err = cmp.Or(context.Cause(ctx), stream.Err())
	if err == nil && response.StopReason == "" {
		err = errors.New("the stream ended before the answer did")
	}
	return response, err
}

// withReadCallback calls onRead whenever bytes of a response arrive. During hidden thinking the API sends only pings,
// which the SDK drops.
func withReadCallback(onRead func()) option.RequestOption {
	return option.WithMiddleware(func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		response, err := next(request)
		if err == nil {
			response.Body = observedBody{ReadCloser: response.Body, onRead: onRead}
		}
		return response, err
	})
}

type observedBody struct {
	io.ReadCloser
	onRead func()
}

func (b observedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if n > 0 {
		b.onRead()
	}
	return n, err
}

// withRetryNotices emits a notice before each of the SDK's retries.
func withRetryNotices(emit func(events.Body)) option.RequestOption {
	var previousOutcome string
	return option.WithMiddleware(func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		if previousOutcome != "" {
			emit(events.Notice{Code: "retry", Text: previousOutcome + ". Trying again."})
		}
		response, err := next(request)
		previousOutcome = "The API could not be reached"
		if err == nil {
			previousOutcome = fmt.Sprintf("The API answered %d", response.StatusCode)
		}
		return response, err
	})
}

// classifyError converts an error of streamResponse to an *events.Error that does not contain the key.
func (c *apiClient) classifyError(err error) error {
	result := &events.Error{Code: events.APIError, Message: "anthropic request failed: " + err.Error()}
	apiErr, isAPIError := errors.AsType[*anthropic.Error](err)
	switch {
	case errors.Is(err, watchdog.ErrIdle):
		result.Code = events.Timeout
		result.Message = "anthropic stayed silent for too long"
	case isAPIError && apiErr.StatusCode < http.StatusBadRequest: // an error event in the stream
		result.Message = "anthropic reported error: " + apiErr.Message
		result.Raw = apiErr.RawJSON()
	case isAPIError:
		reason := cmp.Or(apiErr.Message, http.StatusText(apiErr.StatusCode))
		result.Code = events.ClassifyHTTPStatus(apiErr.StatusCode)
		result.Status = apiErr.StatusCode
		result.Raw = apiErr.RawJSON()
		result.Message = fmt.Sprintf("anthropic API error %d: %s", apiErr.StatusCode, reason)
	}
	if result.Code == events.SignedOut {
		result.Message += "\n" + keyHint
	}
	for _, text := range []*string{&result.Message, &result.Raw} { // a gateway may echo the key
		*text, _ = events.TruncateText(strings.ReplaceAll(*text, c.key, "[API key]"), maxErrorSize)
	}
	return result
}

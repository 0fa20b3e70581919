//go:build real && linux

package realtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// step is one reply of the model: a shell command, or else a final message.
type step struct {
	run, say string
	before   func() // called when the client asks for this step
}

// model plays its steps in order, in whichever API a client asks in.
type model struct {
	steps []step

	mu       sync.Mutex
	requests []string // those that offered tools, one for each step played
}

type object = map[string]any

func encode(v any) string {
	data, _ := json.Marshal(v) // only maps, lists, strings and numbers
	return string(data)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var stream func(s step, id string) []object
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/messages"):
		stream = anthropicStream
	case strings.HasSuffix(path, "/responses"):
		stream = responsesStream
	case strings.HasSuffix(path, ":streamGenerateContent"):
		stream = geminiStream
	case strings.HasSuffix(path, "/chat/completions"):
		stream = chatStream
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range stream(m.next(body)) {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
	if strings.HasSuffix(r.URL.Path, "/chat/completions") {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

// next plays a step, unless the request is for something like a title.
func (m *model) next(request []byte) (s step, id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if gjson.GetBytes(request, "tools.#").Int() == 0 {
		return step{say: "A title"}, "aside"
	}
	s = m.steps[min(len(m.requests), len(m.steps)-1)]
	m.requests = append(m.requests, string(request))
	if s.before != nil {
		s.before()
	}
	return s, fmt.Sprint("call_", len(m.requests))
}

func anthropicStream(s step, id string) []object {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": s.say}, "end_turn"
	if s.run != "" {
		block, reason = object{"type": "tool_use", "id": id, "name": "Bash", "input": object{}}, "tool_use"
		delta = object{"type": "input_json_delta", "partial_json": encode(object{"command": s.run})}
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responsesStream(s step, id string) []object {
	item := object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []object{{"type": "output_text", "text": s.say}}}
	if s.run != "" {
		item = object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": encode(object{"cmd": s.run, "login": false})}
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	}
}

func geminiStream(s step, _ string) []object {
	part := object{"text": s.say}
	if s.run != "" {
		part = object{"functionCall": object{"name": "run_shell_command", "args": object{"command": s.run}}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}

func chatStream(s step, id string) []object {
	delta, reason := object{"role": "assistant", "content": s.say}, "stop"
	if s.run != "" {
		function := object{"name": "bash", "arguments": encode(object{"command": s.run, "description": "step"})}
		delta, reason = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": id, "type": "function", "function": function}}}, "tool_calls"
	}
	chunk := func(choice object) object {
		return object{"id": id, "object": "chat.completion.chunk", "model": "mock", "choices": []object{choice}}
	}
	return []object{chunk(object{"index": 0, "delta": delta}), chunk(object{"index": 0, "delta": object{}, "finish_reason": reason})}
}

package cli

import (
	"encoding/json"
	"fmt"

	"ridesim/internal/term"
)

// print writes a result as JSON if that was asked for, and otherwise calls text.
func (a *app) print(result any, text func() error) error {
	if !a.json {
		return text()
	}
	encoder := json.NewEncoder(a.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// say prints one line for people.
func (a *app) say(format string, args ...any) {
	if _, err := fmt.Fprintln(a.out, term.Safe(fmt.Sprintf(format, args...))); a.unsaid == nil {
		a.unsaid = err
	}
}

// printTable prints a table after a blank line and its caption, if it has one.
func (a *app) printTable(caption string, t *term.Table) error {
	if a.say(""); caption != "" {
		a.say("%s", caption)
	}
	return t.Write(a.out)
}

// indented starts a table that sits under a caption.
func indented(columns ...term.Column) *term.Table {
	t := term.NewTable(columns...)
	t.Indent = "  "
	return t
}

// suggest prints commands to try next, each followed by what it does.
func (a *app) suggest(commandsAndPurposes ...string) error {
	a.say("")
	a.say("Try next:")
	t := indented(term.Left(""), term.Left(""))
	for i := 0; i < len(commandsAndPurposes); i += 2 {
		t.Row("ridesim "+commandsAndPurposes[i], commandsAndPurposes[i+1])
	}
	return t.Write(a.out)
}

// each maps items, such as the points of a curve, to one figure of each.
func each[T, U any](items []T, figure func(T) U) (values []U) {
	for _, item := range items {
		values = append(values, figure(item))
	}
	return values
}

package app

import "fmt"

// An Error is input that darn refuses. Any other error means that darn itself
// could not work, or is the context's own.
type Error struct {
	// Code is stable, such as "usage", "not_allowed" or "not_found".
	Code    string `json:"code"`
	Message string `json:"message"`
	// Hint is the way out.
	Hint string `json:"hint"`
}

func (e *Error) Error() string { return e.Message }

// refuse returns an Error with a formatted message.
func refuse(code, hint, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Hint: hint}
}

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

// Warning words an error that came after a write. The write must still be reported, so its result carries this instead.
func Warning(err error) string {
	if err == nil {
		return ""
	}
	return fmt.Sprintf("The change is made, but a later step failed: %v. darn doctor says what works here.", err)
}

package app

import (
	"errors"
	"fmt"

	"github.com/darn/darn/internal/host/store"
)

// An Error is input that darn refuses. Any other error means that darn itself
// could not work, or is the context's own.
type Error struct {
	// Code is stable, such as "usage", "not_allowed" or "not_found".
	Code    string `json:"code"`
	Message string `json:"message"`
	// Hint is the way out.
	Hint string `json:"hint"`

	setting string
}

func (e *Error) Error() string { return e.Message }

// Refuse returns an Error with a formatted message.
func Refuse(code, hint, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Hint: hint}
}

// about marks an error as one of a setting whose value only the project could show to be bad.
func (e *Error) about(setting string) *Error {
	e.setting = setting
	return e
}

// SettingOf returns the key of the setting that an error refuses, or "".
func SettingOf(e *Error) string { return e.setting }

// notFound turns the store's error for a missing record into one for the user. lister is what shows the records.
func notFound(err error, what, lister string) error {
	if errors.Is(err, store.ErrNotFound) {
		return Refuse("not_found", lister+" shows what there is.", "There is no %s.", what)
	}
	return err
}

func noRun(err error, run string) error { return notFound(err, "run "+run+" here", "darn log") }

// Warning words an error that came after a write. The write must still be reported, so its result carries this instead.
func Warning(err error) string {
	if err == nil {
		return ""
	}
	return fmt.Sprintf("The change is made, but a later step failed: %v. darn doctor says what works here.", err)
}

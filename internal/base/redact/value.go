package redact

import "reflect"

// Value returns a value with marks for the secrets in all its strings, however deep they lie, so that a new field
// cannot be forgotten. A field opts out with the tag `redact:"-"`, which is for what must stay whole to work: a patch.
// The value that is given does not change, and shares with the new one what has no secret.
func Value[T any](r *Redactor, value T) T { return redactAll(r, value, true) }

// Public is Value for what is only shown: no field opts out.
func Public[T any](r *Redactor, value T) T { return redactAll(r, value, false) }

// Each returns a value with all its strings passed through a function, for a secret that has a mark of its own.
func Each[T any](value T, text func(string) string) T {
	rewriter{text: text}.rewrite(reflect.ValueOf(&value).Elem())
	return value
}

func redactAll[T any](r *Redactor, value T, obeyTags bool) T {
	r.mu.Lock()
	defer r.mu.Unlock()
	v := reflect.ValueOf(&value).Elem()
	// One string may show that a part of another is a secret, so all are searched first.
	rewriter{text: func(text string) string { r.find(text); return text }}.rewrite(v)
	rewriter{text: r.hide, obeyTags: obeyTags}.rewrite(v)
	return value
}

// A rewriter passes the strings of a value through a function.
type rewriter struct {
	text     func(string) string
	obeyTags bool
}

// rewrite sets v to its new value, and reports whether that differs. What v refers to is copied before it changes.
func (w rewriter) rewrite(v reflect.Value) (changed bool) {
	switch v.Kind() {
	case reflect.String:
		text := w.text(v.String())
		changed = text != v.String()
		v.SetString(text)
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Type().Field(i)
			optsOut := w.obeyTags && field.Tag.Get("redact") == "-"
			if (field.IsExported() || field.Anonymous && field.Type.Kind() == reflect.Struct) && !optsOut {
				changed = w.rewrite(v.Field(i)) || changed
			}
		}
	case reflect.Array:
		for i := range v.Len() {
			changed = w.rewrite(v.Index(i)) || changed
		}
	case reflect.Slice:
		list := reflect.AppendSlice(reflect.Zero(v.Type()), v)
		for i := range list.Len() {
			changed = w.rewrite(list.Index(i)) || changed
		}
		setIf(changed, v, list)
	case reflect.Map:
		entries := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			key, value = settable(key), settable(value)
			changed = w.rewrite(key) || changed
			changed = w.rewrite(value) || changed
			entries.SetMapIndex(key, value)
		}
		setIf(changed, v, entries)
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return false
		}
		target := settable(v.Elem())
		changed = w.rewrite(target)
		if v.Kind() == reflect.Pointer {
			target = target.Addr()
		}
		setIf(changed, v, target)
	}
	return changed
}

// settable returns a shallow copy.
func settable(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	return clone
}

func setIf(changed bool, v, to reflect.Value) {
	if changed {
		v.Set(to)
	}
}

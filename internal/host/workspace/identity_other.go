//go:build !linux && !darwin

package workspace

func identity(string) string { return "" }

// Package imports checks that the Go packages keep to their layers.
package imports

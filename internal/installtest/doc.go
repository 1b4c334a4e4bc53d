// Package installtest checks that the plugin works as a user installs it.
package installtest

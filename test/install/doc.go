// Package install checks that the plugin works as a user installs it.
package install

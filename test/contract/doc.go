// Package contract holds one test for each thing that the plugin and the harness assume of Pi.
// They run against the real Pi, or the one that PIVI_E2E_PI names.
package contract

// Package dist tests the npm packages: it builds them, installs them in an empty folder, and uses them as an author would.
package dist

// Package docs checks that what the Markdown pages link to and name exists.
package docs

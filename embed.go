// Package pivi holds the Neovim plugin's files, so that an installed program can run it without a checkout.
package pivi

import "embed"

// Plugin is a folder for Neovim's runtime path.
//
//go:embed plugin lua companion doc/*.txt
var Plugin embed.FS

package model

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// CatalogSuffix turns the socket's path into that of the Catalog, as JSON. Without that file Pi has the built-in models.
const CatalogSuffix = ".json"

// Catalog is what the extension must know when it loads.
type Catalog struct {
	Models []Model `json:"models"`
	Wire   *Wire   `json:"wire,omitempty"`
	// StandIns are the names of tools that are made up if no extension has them.
	StandIns []string `json:"standIns,omitempty"`
}

// Model is one that Pi lists.
type Model struct {
	Provider string `json:"provider"`
	ID       string `json:"id"`
	// Context is in tokens. If it is 0, or Prices is nil, the model has its extension's, or else the default.
	Context int     `json:"context,omitempty"`
	Prices  *Prices `json:"prices,omitempty"`
}

// Prices are in dollars for a million tokens.
type Prices struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
}

// Wire is where the script is served over HTTP.
type Wire struct {
	URL string `json:"url"`
	// API is Pi's name for the format.
	API string `json:"api"`
	// OwnProviders lets the providers of extensions run, with the keys that they find.
	OwnProviders bool `json:"ownProviders"`
}

var (
	builtIn   = []Model{{Provider: provider, ID: "one"}, {Provider: provider, ID: "two"}}
	modelName = regexp.MustCompile(`^[^\s\pC/]+(/[^\s\pC/]+)*$`)
)

// Parse reads "ID" or "PROVIDER/ID".
func Parse(name string) (Model, error) {
	if !modelName.MatchString(name) {
		return Model{}, fmt.Errorf(`%q is no name of a model: write one like "big" or "google/gemini-2.5-flash", with no space`, name)
	}
	if chosen, id, qualified := strings.Cut(name, "/"); qualified {
		return Model{Provider: chosen, ID: id}, nil
	}
	return Model{Provider: provider, ID: name}, nil
}

// Name is "PROVIDER/ID", but the ID alone for the provider "scripted".
func (m Model) Name() string {
	if m.Provider == provider {
		return m.ID
	}
	return m.Provider + "/" + m.ID
}

// IsBuiltIn reports whether every script has a model of this name.
func (m Model) IsBuiltIn() bool { return slices.ContainsFunc(builtIn, m.sameAs) }

func (m Model) sameAs(other Model) bool { return m.Provider == other.Provider && m.ID == other.ID }

// Declare adds a model for the Pis that start from now on. Of one that is there, it changes what m gives.
func (s *Script) Declare(m Model) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unseen = append(s.unseen, fmt.Sprintf("the step that sets up the model %q", m.Name()))
	at := slices.IndexFunc(s.catalog.Models, m.sameAs)
	if at < 0 {
		s.catalog.Models = append(s.catalog.Models, m)
		return
	}
	known := &s.catalog.Models[at]
	known.Context = cmp.Or(m.Context, known.Context)
	known.Prices = cmp.Or(m.Prices, known.Prices)
}

// SetWire sends the Pis that start from now on to a server.
func (s *Script) SetWire(wire Wire) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.catalog.Wire != nil {
		return errors.New("the model is served over HTTP already")
	}
	s.catalog.Wire = &wire
	s.unseen = append(s.unseen, "the step that serves the model over HTTP")
	return nil
}

// Catalog returns the models, and where they are served.
func (s *Script) Catalog() Catalog {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Catalog{Models: slices.Clone(s.catalog.Models), Wire: s.catalog.Wire, StandIns: slices.Clone(s.catalog.StandIns)}
}

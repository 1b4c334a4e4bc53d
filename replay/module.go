package replay

import (
	"context"
	"errors"
)

// Module returns the factory of a TypeScript or JavaScript module.
func Module(path string) Factory {
	return func(context.Context, Host) (Component, error) { return nil, errors.New(path + ": no Node host yet") }
}

func askPi(context.Context, ModelRequest) (ModelCall, error) { return ModelCall{}, errors.ErrUnsupported }

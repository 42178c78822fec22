package scenario

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ridesim/city"
)

const builtIn = "bengaluru"

func isBuiltIn(name string) bool {
	return strings.EqualFold(name, builtIn) || strings.EqualFold(name, "bangalore")
}

// loadCity returns the built-in city of a name, or the city in a file.
func loadCity(name string) (*city.Model, error) {
	if isBuiltIn(name) {
		return city.Bengaluru().Build()
	}
	data, err := readFile(name, city.MaxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("city is %q, which is neither %s nor a file; 'ridesim city import' makes one from trips", name, builtIn)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the city: %w", err)
	}
	model, err := buildCity(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return model, nil
}

// knownCity returns a city as the source's drivers know it.
func (source Source) knownCity(name string) (*city.Model, error) {
	model, err := loadCity(name)
	if err != nil || source.beneath == nil {
		return model, err
	}
	if model, err = model.WithLayout(source.beneath.Model.Map); err != nil {
		return nil, fmt.Errorf("city %s does not fit the log's tables: %w; a changed city must keep the log's zones, in their order", name, err)
	}
	return model, nil
}

func buildCity(file []byte) (*city.Model, error) {
	c, err := city.Parse(file)
	if err != nil {
		return nil, err
	}
	return c.Build()
}

func isCity(file []byte) bool {
	_, err := city.Parse(file)
	return err == nil
}

// besideFile makes a scenario file's city relative to that file.
func besideFile(scenarioPath, name string) string {
	if isBuiltIn(name) || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(scenarioPath), name)
}

// readFile stops one byte past a limit, which is enough for a parser to refuse the file.
func readFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit+1))
}

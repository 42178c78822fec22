package scenario

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"ridesim/internal/settings"
)

//go:embed builtin/*.toml
var builtInFiles embed.FS

// A BuiltIn is a scenario file that comes with the program.
type BuiltIn struct {
	Name string `json:"name"`
	// About is the file's first line.
	About string `json:"about"`
	TOML  string `json:"toml"`
}

// BuiltIns returns them all, in order of name.
func BuiltIns() (all []BuiltIn) {
	entries, _ := builtInFiles.ReadDir("builtin") // the compiler has checked the folder
	for _, entry := range entries {
		file, _ := builtInFiles.ReadFile("builtin/" + entry.Name())
		about, _, _ := strings.Cut(string(file), "\n")
		all = append(all, BuiltIn{strings.TrimSuffix(entry.Name(), ".toml"), strings.Trim(about, "# \r"), string(file)})
	}
	return all
}

// FindBuiltIn returns the built-in scenario of a name, in any case.
func FindBuiltIn(name string) (BuiltIn, bool) {
	for _, b := range BuiltIns() {
		if strings.EqualFold(b.Name, name) {
			return b, true
		}
	}
	return BuiltIn{}, false
}

// Open returns the source that is a built-in scenario or, failing that, a file.
func Open(name string) (Source, error) {
	if b, ok := FindBuiltIn(name); ok {
		return Source{File: []byte(b.TOML), Path: b.Name}, nil
	}
	file, err := readFile(name, settings.MaxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return Source{}, fmt.Errorf("the scenario %q is neither a file nor built in; 'ridesim scenario' lists those that are", name)
	} else if err != nil {
		return Source{}, fmt.Errorf("cannot read the scenario: %w", err)
	}
	return Source{File: file, Path: name}, nil
}

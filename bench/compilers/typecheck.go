// Prints every type error of the module in the current folder, tests included.
// Unlike `go build`, it goes on into the packages that import a broken one.
// Usage: typecheck MODULE EXPORTS, where EXPORTS has a line "import-path=file" for each dependency.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

type checker struct {
	files    *token.FileSet
	outside  types.Importer
	packages map[string]*types.Package
}

func (c checker) check(path string, folder string, names []string) *types.Package {
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(c.files, filepath.Join(folder, name), nil, 0)
		if err != nil {
			fmt.Println(err)
		}
		files = append(files, file)
	}
	config := types.Config{Importer: c, Error: func(err error) { fmt.Println(strings.ReplaceAll(err.Error(), "\n", " ")) }}
	checked, _ := config.Check(path, c.files, files, nil)
	return checked
}

func (c checker) Import(path string) (*types.Package, error) {
	rest, isOwn := strings.CutPrefix(path, os.Args[1])
	if !isOwn {
		return c.outside.Import(path)
	}
	if c.packages[path] == nil {
		found, _ := build.ImportDir("."+rest, 0)
		c.packages[path] = c.check(path, "."+rest, found.GoFiles)
	}
	return c.packages[path], nil
}

func main() {
	listing, _ := os.ReadFile(os.Args[2])
	exports := map[string]string{}
	for _, line := range strings.Split(string(listing), "\n") {
		path, file, _ := strings.Cut(line, "=")
		exports[path] = file
	}
	files := token.NewFileSet()
	outside := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	c := checker{files, outside, map[string]*types.Package{}}
	filepath.WalkDir(".", func(folder string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		if found, err := build.ImportDir(folder, 0); err == nil {
			path := filepath.Join(os.Args[1], folder)
			c.check(path, folder, append(found.GoFiles, found.TestGoFiles...))
			c.check(path+"_test", folder, found.XTestGoFiles)
		}
		return nil
	})
}

import { test } from "vitest";
import { expectMarkedSinks } from "./marked-sinks.js";

test("net/http and Gin: structs, results and interfaces", () =>
  expectMarkedSinks(`
=== go.mod
module example.com/shop

require github.com/gin-gonic/gin v1.10.0
=== store/store.go
package store

import (
	"database/sql"
	"errors"
	"fmt"
)

type Finder interface{ Find(name string) error }
type Store struct{ db *sql.DB }
type Builder struct{ table, order string }

func (s *Store) Find(name string) error {
	s.db.Query("SELECT $1", name)
	s.db.Query(fmt.Sprintf("SELECT %d", len(name)))
	_, err := s.db.Query(fmt.Sprintf("CALL f('%s')", name)) // <- sql
	return err
}
func (b *Builder) Order(by string) { b.order = by }
func (b *Builder) Run(db *sql.DB) {
	db.Exec("DELETE FROM " + b.table)
	db.Exec("SELECT 1 ORDER BY " + b.order) // <- sql
}
func Split(text string) (string, string) { return "fixed", text }
func Check(order string) error {
	switch order {
	case "id", "name":
		return nil
	}
	return errors.New("bad order")
}
=== main.go
package main

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"text/template"

	"example.com/shop/store"
	"github.com/gin-gonic/gin"
)

type job struct {
	File  string
	Tries int
}

var finder store.Finder
var known = map[string]bool{"a": true}

func show(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("name")
	finder.Find(name)
	builder := &store.Builder{}
	builder.Order(name)
	builder.Run(nil)
	fixed, given := store.Split(name)
	exec.Command(fixed, given)
	exec.Command("sh", "-c", given) // <- shell
	words := []string{"-l"}
	words = append(words, name)
	exec.Command("ls", words...)
	http.Get(name) // <- url
	http.Get("https://example.com/?q=" + name)
	fmt.Fprintf(w, "<p>%s</p>", name) // <- html
	fmt.Fprintf(w, "<p>%s</p>", html.EscapeString(name))
	fmt.Fprintf(os.Stderr, "%s", name)
	template.New("a").Parse(name) // <- eval
	var body job
	json.NewDecoder(r.Body).Decode(&body)
	os.ReadFile(filepath.Join("/data", body.File)) // <- path
	os.ReadFile(filepath.Base(body.File))
	os.ReadFile(fmt.Sprint(body.Tries))
	if _, ok := known[name]; ok {
		os.Remove(name)
	}
	if err := store.Check(name); err != nil {
		os.Remove(name) // <- path
		return
	}
	os.Remove(name)
}

func main() {
	gin.Default().POST("/a", func(c *gin.Context) {
		var body job
		c.ShouldBindJSON(&body)
		c.File(body.File) // <- path
		c.File(c.GetString("file"))
	})
}
`));

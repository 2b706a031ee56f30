// Two things that tree-sitter's public functions cannot do, or do four times as slowly. `internals.rs` wraps them,
// and its tests hold them to what the public functions give.

#include <stddef.h>
#include <string.h>

#include "language.h"
#include "tree.h"

#define NONE UINT32_MAX

// As `Node` in `mod.rs`.
typedef struct {
  uint16_t kind, field;
  uint32_t start, end;
  bool is_named, is_comment, has_children;
  uint32_t parent, previous, next;
} Node;

// A subtree whose children are being read. A hidden one gives them to the node around it.
typedef struct {
  const Subtree *children;
  const TSSymbol *aliases;
  const TSFieldMapEntry *fields, *fields_end;
  uint32_t count, index;
  // Like `index`, but without comments, which aliases and fields do not count.
  uint32_t place;
  uint32_t position;
  // For a hidden one, the field that it stands in.
  uint16_t field;
  bool is_hidden;
} Open;

static Open opened(const TSLanguage *language, Subtree tree, uint32_t position, uint16_t field, bool is_hidden) {
  Open open = {ts_subtree_children(tree), NULL, NULL, NULL, tree.ptr->child_count, 0, 0, position, field, is_hidden};
  open.aliases = ts_language_alias_sequence(language, tree.ptr->production_id);
  ts_language_field_map(language, tree.ptr->production_id, &open.fields, &open.fields_end);
  return open;
}

static uint16_t field_of_next(const Open *open) {
  for (const TSFieldMapEntry *entry = open->fields; entry < open->fields_end; entry++) {
    if (!entry->inherited && entry->child_index == open->place) return entry->field_id;
  }
  return open->field;
}

static Node node_of(const TSLanguage *language, Subtree tree, TSSymbol alias, uint32_t start) {
  TSSymbol symbol = alias ? alias : ts_subtree_symbol(tree);
  bool is_error = symbol == ts_builtin_sym_error;
  return (Node){
      .kind = is_error ? symbol : language->public_symbol_map[symbol],
      .start = start,
      .end = start + ts_subtree_size(tree).bytes,
      .is_named = alias ? language->symbol_metadata[alias].named : ts_subtree_named(tree),
      .is_comment = !is_error && ts_subtree_extra(tree),
      .has_children = ts_subtree_visible_child_count(tree) > 0,
      .parent = NONE,
      .previous = NONE,
      .next = NONE,
  };
}

// Writes the visible nodes from `nodes[first]` on, each before its children, and never at `capacity` or beyond.
// Returns the place after the last.
uint32_t naksh_copy_tree(const TSTree *tree, Node *nodes, uint32_t first, uint32_t capacity) {
  const TSLanguage *language = tree->language;
  Array(Open) stack = array_new();
  uint32_t count = first, parent = first, previous = NONE;
  nodes[count++] = node_of(language, tree->root, 0, ts_subtree_padding(tree->root).bytes);
  if (nodes[first].has_children) array_push(&stack, opened(language, tree->root, nodes[first].start, 0, false));

  while (stack.size > 0 && count < capacity) {
    Open *open = array_back(&stack);
    if (open->index == open->count) {
      if (!open->is_hidden) {
        previous = parent;
        parent = nodes[parent].parent;
      }
      stack.size--;
      continue;
    }
    Subtree child = open->children[open->index];
    // The first child's padding is also that of its parent.
    uint32_t start = open->position + (open->index > 0 ? ts_subtree_padding(child).bytes : 0);
    open->position = start + ts_subtree_size(child).bytes;
    open->index++;
    TSSymbol alias = 0;
    uint16_t field = 0;
    if (!ts_subtree_extra(child)) {
      alias = open->aliases ? open->aliases[open->place] : 0;
      field = field_of_next(open);
      open->place++;
    }

    bool is_hidden = !alias && !ts_subtree_visible(child);
    bool has_children = ts_subtree_visible_child_count(child) > 0;
    if (!is_hidden) {
      uint32_t id = count++;
      nodes[id] = node_of(language, child, alias, start);
      nodes[id].field = field;
      nodes[id].parent = parent;
      nodes[id].previous = previous;
      if (previous != NONE) nodes[previous].next = id;
      previous = has_children ? NONE : id;
      if (has_children) parent = id;
    }
    if (has_children) array_push(&stack, opened(language, child, start, is_hidden ? field : 0, is_hidden));
  }
  array_delete(&stack);
  return count;
}

// A grammar stores most of its states as lists, which the parser searches at every step. This gives a copy in which
// the first, and longest, of those are rows of a table of at most `most_bytes`. The copy is never freed.
const TSLanguage *naksh_widen_table(const TSLanguage *language, size_t most_bytes) {
  size_t width = language->symbol_count, had = language->large_state_count;
  size_t rows = most_bytes / (width * sizeof(uint16_t));
  if (rows > language->state_count) rows = language->state_count;
  if (rows <= had || language->abi_version < LANGUAGE_VERSION_WITH_PRIMARY_STATES) return language;

  uint16_t *table = ts_calloc(rows * width, sizeof(uint16_t));
  memcpy(table, language->parse_table, had * width * sizeof(uint16_t));
  for (size_t state = had; state < rows; state++) {
    LookaheadIterator entries = ts_language_lookaheads(language, (TSStateId)state);
    while (ts_lookahead_iterator__next(&entries)) table[state * width + entries.symbol] = entries.table_value;
  }

  TSLanguage *copy = ts_calloc(1, sizeof(TSLanguage));
  bool is_shorter = language->abi_version < LANGUAGE_VERSION_WITH_RESERVED_WORDS;
  memcpy(copy, language, is_shorter ? offsetof(TSLanguage, name) : sizeof(TSLanguage));
  copy->parse_table = table;
  copy->large_state_count = (uint32_t)rows;
  copy->small_parse_table_map += rows - had;
  return copy;
}

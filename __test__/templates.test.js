// Templates, components and notebooks, as an agent meets them.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edit, places, project, read, write } from "./harness.js";

const rename = (call, symbol_name, new_name) => call("rename", { symbol_name, new_name, dry_run: false });

const DJANGO = {
  "requirements.txt": "django\npytest\n",
  "shop/__init__.py": "",
  "shop/models.py": "class Pot:\n    weight = 1\n    size = 2\n",
  "shop/views.py": `from django.shortcuts import render
from shop.models import Pot
def show(request, pot: Pot):
    return render(request, "shop/pot.html", {"pot": pot})
`,
  "shop/templates/shop/pot.html": '{% include "shop/row.html" %}\n',
  "shop/templates/shop/row.html": "<p>weight</p>\n{{ pot.weight }}\n",
  "tests/test_show.py":
    "from shop.views import show\ndef test_show():\n    assert show(None, None).name == 'shop/pot.html'\n",
};

const SPRING = {
  "src/Owner.java": `class Owner {
  private String telephone;
  public String getTelephone() { return telephone; }
  public String getCity() { return ""; }
}`,
  "src/Owners.java": `import org.springframework.stereotype.Controller;
@Controller
class Owners { String show(Owner owner) { return "owners/show"; } }`,
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is Thymeleaf's
  "templates/owners/show.html": '<p th:text="#{telephone}"></p>\n<p th:text="${owner.telephone}"></p>\n',
};

test("a field that a template reads cannot be removed unnoticed", async () => {
  const { call, dir } = await project(DJANGO);
  edit(dir, "shop/models.py", "    weight = 1\n", "");
  expect(places((await call("detect_changes", {})).breaks)).toEqual(["shop/templates/shop/row.html:2"]);
});

test("a typo in a template is a break, and selects the tests of its view", async () => {
  const { call, dir } = await project(DJANGO);
  edit(dir, "shop/templates/shop/row.html", "pot.weight", "pot.wieght");
  const answer = await call("detect_changes", {});
  expect(answer.breaks).toMatchObject([{ line: 2, reason: "Pot has no wieght; the nearest name is weight" }]);
  expect(answer.tests.map(({ file }) => file)).toEqual(["tests/test_show.py"]);
});

test("a template follows what its view now gives it", async () => {
  const { call, dir } = await project(DJANGO);
  const uses = async () => places((await call("find_references", { symbol_name: "Pot.weight" })).references);
  expect(await uses()).toEqual(["shop/templates/shop/row.html:2"]);
  edit(dir, "shop/views.py", '{"pot": pot}', '{"pot": request}');
  expect(await uses()).toEqual([]);
});

test.each([
  [DJANGO, "shop/templates/shop/pot.html", "shop/views.py:4"],
  [DJANGO, "shop/templates/shop/row.html", "shop/templates/shop/pot.html:1"],
  [SPRING, "templates/owners/show.html", "src/Owners.java:3"],
])("deleting a template breaks what names it (%#)", async (files, template, place) => {
  const { call, dir } = await project(files);
  rmSync(join(dir, template));
  expect(places((await call("detect_changes", {})).breaks)).toEqual([place]);
});

test("a getter is renamed as its template spells it, and is missed though its field stays", async () => {
  const { call, dir } = await project(SPRING);
  edit(dir, "src/Owner.java", /.*getTelephone.*/, "");
  expect(places((await call("detect_changes", {})).breaks)).toEqual(["templates/owners/show.html:2"]);
  write(dir, SPRING);
  expect((await rename(call, "getTelephone", "getPhone")).applied).toBe(true);
  expect(read(dir, "templates/owners/show.html")).toBe(
    SPRING["templates/owners/show.html"].replace("owner.telephone", "owner.phone"),
  );
});

test("a prop is renamed in its script, its markup and the tags of its component", async () => {
  const { call, dir } = await project({
    "package.json": '{"dependencies": {"vue": "3"}}',
    "Row.vue": `<script setup lang="ts">
const props = defineProps<{ maxSize: number }>();
console.log(props.maxSize);
</script>
<template>{{ maxSize }}</template>`,
    "List.vue": `<script setup>
import Row from "./Row.vue";
</script>
<template><Row :max-size="1" /></template>`,
  });
  expect((await rename(call, "maxSize", "sizeLimit")).applied).toBe(true);
  expect(read(dir, "Row.vue")).not.toContain("maxSize");
  expect(read(dir, "List.vue")).toContain('<Row :size-limit="1" />');
});

test.each([
  ["a.svelte", "<script>let value = 1;</script><input {value} />", "<input value={amount} />"],
  ["a.svelte", "<script>let value = 1;</script><input bind:value />", "<input bind:value={amount} />"],
  ["a.vue", "<script setup>let value = 1;</script><template><input :value /></template>", ':value="amount"'],
])("an attribute keeps its name when its shorthand's variable is renamed in %s", async (path, text, after) => {
  const { call, dir } = await project({ [path]: text });
  expect((await rename(call, "value", "amount")).applied).toBe(true);
  expect(read(dir, path)).toContain(after);
});

test("a notebook is renamed in its code alone, and stays JSON", async () => {
  const cells = [
    { cell_type: "markdown", source: ["Call clean"] },
    { cell_type: "code", source: 'from lib import clean\nclean("é\\n")', outputs: [{ text: ["clean"] }] },
  ];
  const notebook = JSON.stringify({ cells, metadata: { kernelspec: { language: "python" } } }, null, 1);
  const { call, dir } = await project({ "lib.py": "def clean(rows): ...\n", "a.ipynb": notebook });
  expect((await rename(call, "clean", "tidy")).applied).toBe(true);
  expect(JSON.parse(read(dir, "a.ipynb")).cells).toEqual([
    cells[0],
    { ...cells[1], source: 'from lib import tidy\ntidy("é\\n")' },
  ]);
});

test.each([
  ["lib.php", "<?php function price() {}", "a.blade.php", "{{ price() }}\n{{ never closed"],
  ["lib.go", "package lib\ntype T struct{ price int }", "a.go", "package lib; var page = `{{ .price }}`"],
  ["lib.rb", "def price; end", "a.html.erb", "<%= price %>\n<% never closed"],
  ["lib.ts", "export function price() {}", "a.vue", '<template lang="pug">p {{ price() }}</template>'],
])("a template that cannot be read still gives possible uses (%#)", async (library, code, path, text) => {
  const { call } = await project({ [library]: code, [path]: text });
  expect(places((await call("find_references", { symbol_name: "price" })).possible)).toEqual([`${path}:1`]);
});

//! Templates, components and notebooks, with the code that renders them.

/// Checks the marks, and that updates keep them right.
fn check(fixture: &str) {
    super::check(fixture);
    super::edits::edit_at_random(fixture, 25);
}

#[test]
fn a_django_template_has_the_variables_of_its_views() {
    check(
        r#"
=== requirements.txt
django
=== shop/models.py
class Line:
    def __init__(self):
        self.count = 0
class Order:
    lines: list[Line]
    def total(self): ...
    def first(self) -> Line: ...
=== shop/tags.py
from django import template
register = template.Library()
@register.filter
def money(value): ...
=== shop/views.py
from django.shortcuts import render
from django.views.generic import ListView
from shop.models import Order
def show(request, order: Order):
    context = {"order": order}
    context["line"] = order.first()
    return render(request, "shop/order.html", context)  # => shop/order.html=shop/templates/shop/order.html:
def lost(request):
    return render(request, "shop/lost.html")  # => shop/lost.html?MissingTemplate
class Orders(ListView):
    model = Order
    template_name = "shop/orders.html"
=== shop/templates/shop/order.html
{% extends "base.html" %} # => base.html=shop/templates/base.html:
{{ order.total|money }} # => total=shop/models.py:Order.total money=shop/tags.py:money
{{ order.first.count }} {{ line.count }} # => count=shop/models.py:Line.count
{% for each in order.lines %}{% include "row.html" with row=each %}{% endfor %}
{% with head=order.first %}{{ head.count }}{% endwith %} # => count=shop/models.py:Line.count
{{ head.count }} # => count:UnknownReceiver
{{ order.totl }} # => totl!MissingMember(total)
{# {{ order.gone }} #}
=== shop/templates/shop/orders.html
{% for order in order_list %}{{ order.total }}{% endfor %} # => total=shop/models.py:Order.total
=== shop/templates/row.html
{{ row.count }} {{ order.total }} # => count=shop/models.py:Line.count total=shop/models.py:Order.total
=== shop/templates/base.html
{{ order.total }} {{ user.total }} # => total=shop/models.py:Order.total total:UnknownReceiver
"#,
    );
}

#[test]
fn a_template_follows_queries_and_relations() {
    check(
        r#"
=== shop/models.py
from django.db import models
class Customer(models.Model):
    name = models.CharField()
class Order(models.Model):
    customer = models.ForeignKey(Customer, related_name="orders")
    weight = models.IntegerField()
=== shop/views.py
from django.shortcuts import get_object_or_404, render
from shop.models import Order
def show(request):
    order = get_object_or_404(Order, pk=1)
    return render(request, "order.html", {"order": order, "others": Order.objects.all()})
=== templates/order.html
{{ order.customer.name }} {{ order.pk }} # => name=shop/models.py:Customer.name
{% for other in others %}{{ other.weight }}{% endfor %} # => weight=shop/models.py:Order.weight
{% for own in order.customer.orders.all %}{{ own.weight }}{% endfor %} # => weight=shop/models.py:Order.weight
{{ order.wieght }} # => wieght?MissingMember(weight)
"#,
    );
}

#[test]
fn a_function_of_ours_that_is_named_render_gives_a_template_nothing() {
    check(
        r#"
=== app.py
class Order:
    def total(self): ...
def render(request, name, context): ...
render(None, "order.html", {"order": Order()})
=== templates/order.html
{{ order.total }} # => total:UnknownReceiver
"#,
    );
}

#[test]
fn jinja_has_keywords_as_variables_and_imports_macros() {
    check(
        r#"
=== app.py
from flask import render_template
class Pot:
    def weigh(self, unit): ...
def show():
    return render_template("pot.html", pot=Pot())
=== templates/forms.html
{% macro field(name) %}{{ name }}{% endmacro %}
=== templates/pot.html
{% from "forms.html" import field %}{% import "forms.html" as forms %}
{{ field("a") }} # => field=templates/forms.html:field
{{ forms.field("a") }} # => field=templates/forms.html:field
{% set same = pot %}{{ same.weigh("g") }} # => weigh=app.py:Pot.weigh
{% if pot.lid is defined %}{% endif %} # => lid?MissingMember
"#,
    );
}

#[test]
fn a_go_template_follows_its_dot() {
    check(
        r#"
=== go.mod
module shop
=== main.go
package main
import "html/template"
type Seat struct{ Row int }
type Ticket struct{ Seats []Seat; Extra any }
func (t Ticket) Best() (Seat, error) { return Seat{}, nil }
func main() {
	page := template.Must(template.ParseFiles("views/ticket.html"))
	page.Execute(nil, Ticket{})
	page.ExecuteTemplate(nil, "keyed", map[string]any{"Ticket": Ticket{}})
}
=== views/ticket.html
{{ .Best.Row }} // => Best=main.go:Ticket.Best Row=main.go:Seat.Row
{{ range $i, $seat := .Seats }}{{ $seat.Row }}{{ template "seat" . }}{{ $.Seats }}{{ end }} // => Row=main.go:Seat.Row
{{ .Extra.Row }} // => Row:UnknownReceiver
{{ .Seets }} // => Seets!MissingMember(Seats)
{{ define "seat" }}{{ .Row }}{{ end }} // => Row=main.go:Seat.Row
{{ define "keyed" }}{{ .Ticket.Seats }}{{ end }} // => Seats=main.go:Ticket.Seats
"#,
    );
}

#[test]
fn thymeleaf_means_the_getter() {
    check(
        r#"
=== src/Owner.java
import java.util.List;
class Owner implements java.io.Serializable {
    private String telephone;
    public String getTelephone() { return telephone; }
    public List<Owner> getFriends() { return null; }
}
=== src/Owners.java
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
@Controller
class Owners {
    String show(Model model) {
        model.addAttribute("owner", new Owner());
        return "owners/show"; // => owners/show.html=templates/owners/show.html:
    }
}
=== templates/owners/show.html
<p th:text="${owner.telephone}"></p> // => telephone=src/Owner.java:Owner.getTelephone
<p th:text="${it.telephone}" th:each="it : ${owner.friends}"></p> // => telephone=src/Owner.java:Owner.getTelephone
<form th:object="${owner}"><p th:text="*{telephone}"></p></form> // => telephone=src/Owner.java:Owner.getTelephone
<p th:text="${owner.telefone}"></p> // => telefone!MissingMember(telephone)
"#,
    );
}

#[test]
fn an_angular_template_has_the_members_of_its_component() {
    check(
        r#"
=== package.json
{"dependencies": {"@angular/core": "1"}}
=== row.ts
import { Component } from "@angular/core";
export class Item { label = ""; }
@Component({ selector: "app-row", template: `<b>{{ item.label }}</b>` }) // => item=row.ts:Row.item label=row.ts:Item.label
export class Row { item: Item; }
=== till.ts
import { Component, OnInit } from "@angular/core";
import { Item } from "./row";
@Component({ templateUrl: "./till.html" })
export class Till implements OnInit { ngOnInit() {} items: Item[] = []; pay(sum: number) {} }
=== till.html
<app-row *ngFor="let it of items" [item]="it" (click)="pay($event)"></app-row> // => item=row.ts:Row.item pay=till.ts:Till.pay
@for (one of items; track one.label) { {{ one.label }} } // => label=row.ts:Item.label
<input #box (keyup)="pya(box.value)"> // => pya!MissingMember box:Local
"#,
    );
}

#[test]
fn the_markup_of_vue_sees_its_script() {
    check(
        r#"
=== package.json
{"dependencies": {"vue": "3"}}
=== item.ts
export interface Item { label: string }
=== Row.vue
<script setup lang="ts">
defineProps<{ maxSize: number }>();
</script>
<template>{{ maxSize }}</template> // => maxSize=Row.vue:maxSize
=== List.vue
<template>
  <Row :key="it.label" v-for="it in items" :max-size="1" title="a" /> // => label=item.ts:Item.label maxSize=Row.vue:maxSize
  <Row /> // => maxSize!MissingField
  <Row v-bind="items[0]" />
  <p @click="clear()">clear</p> // => clear=List.vue:clear
  <p @click="claer()">{{ $t("a") }}</p> // => claer!Unbound(clear)
</template>
<script setup lang="ts">
import { ref } from "vue";
import Row from "./Row.vue";
import type { Item } from "./item";
const items = ref<Item[]>([]);
function clear() {}
</script>
=== Options.vue
<template><p @click="save">{{ fromMixin }}</p></template> // => save=Options.vue:default.methods.save fromMixin:Unbound
<script>
export default { methods: { save() {} } };
</script>
"#,
    );
}

#[test]
fn the_markup_of_svelte_sees_its_script() {
    check(
        r#"
=== item.ts
export interface Item { label: string }
=== Row.svelte
<script>export let size;</script>
=== List.svelte
<script lang="ts">
  import Row from "./Row.svelte";
  import type { Item } from "./item";
  let items: Item[] = [];
  async function load(): Promise<Item> { return items[0]; }
</script>
{#each items as it, i (it.label)}<Row size={i} />{:else}none{/each} // => label=item.ts:Item.label size=Row.svelte:size
{#await load()}wait{:then it}{it.label}{:catch error}{error}{/await} // => load=List.svelte:load label=item.ts:Item.label
"#,
    );
}

#[test]
fn blade_is_php_with_the_variables_of_its_view() {
    check(
        r#"
=== app/helpers.php
<?php
function userCan($what) {}
class Book { public function shortName() {} }
function show(Book $book) {
    return view('books.show', compact('book')); // => books/show.blade.php=resources/views/books/show.blade.php:
}
=== resources/views/books/show.blade.php
@if(userCan('edit')) // => userCan=app/helpers.php:userCan
  {{ $book->shortName() }} // => shortName=app/helpers.php:Book.shortName
  {{ $other->shortName() }} // => shortName:UnknownReceiver
  {{ $book->shortNam() }} // => shortNam!MissingMember(shortName)
  @include('books.row', ['row' => $book])
@endif
{{-- {{ $book->gone() }} --}}
=== resources/views/books/row.blade.php
{!! $row->shortName() !!} // => shortName=app/helpers.php:Book.shortName
"#,
    );
}

#[test]
fn erb_has_helpers_and_the_variables_of_its_controller() {
    check(
        r#"
=== app/models/user.rb
class User
  def full_name; end
end
=== app/helpers/users_helper.rb
module UsersHelper
  def badge(user); end
end
=== app/controllers/users_controller.rb
class UsersController < ApplicationController
  def show
    @user = User.new
  end
end
=== app/views/users/show.html.erb
<% if @user %>
  <%= badge(@user) %> # => badge=app/helpers/users_helper.rb:UsersHelper.badge
  <%= @user.full_name %> # => full_name=app/models/user.rb:User.full_name
  <%= render "card", person: @user %>
<% end %>
=== app/views/users/_card.html.erb
<%= person.full_name %> # => full_name=app/models/user.rb:User.full_name
"#,
    );
}

#[test]
fn razor_has_its_model() {
    check(
        r#"
=== Basket.cs
using System.Collections.Generic;
namespace Shop;
public class Line { public int Count { get; set; } }
public class Basket { public List<Line> Lines { get; set; } public string Owner { get; set; } }
=== Views/_ViewImports.cshtml
@using Shop
=== Views/Basket/Index.cshtml
@model Basket
@foreach (var line in Model.Lines) {
    <p>@line.Count for me@example.org</p> // => Count=Basket.cs:Line.Count
}
<input asp-for="Owner" /> @Html.Raw(1) // => Owner=Basket.cs:Basket.Owner
<p>@Model.Ownr</p> // => Ownr!MissingMember(Owner)
"#,
    );
}

#[test]
fn a_notebook_is_its_code_cells() {
    check(
        r##"
=== clean.py
def drop_gaps(rows): ...
=== study.ipynb
{"cells": [
 {"cell_type": "markdown", "source": ["drop_gaps()"]},
 {"cell_type": "code", "source": ["%matplotlib inline\n", "!ls\n", "from clean import drop_gaps\n",
  "drop_gaps([\"a\"])\n"], "note": "# => drop_gaps=clean.py:drop_gaps
 "}, {"cell_type": "code", "source": "x = 1\ndrop_gaps()", "note": "# => drop_gaps!Misfit(0/1)
 "}],
 "metadata": {"kernelspec": {"language": "python"}}}
"##,
    );
}

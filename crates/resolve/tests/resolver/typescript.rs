//! TypeScript and JavaScript. In TypeScript files, the lines that have a proven fault are those that tsc rejects.

use crate::check;

#[test]
fn a_literal_has_the_fields_of_its_place() {
    check(
        r#"
=== types.ts
export interface Base { id: number; note?: string }
export interface Order extends Base { lines: Line[]; paid: boolean }
export type Line = { sku: string; count?: number };
export type Event = { type: "key"; code: string } | ({ type: "click"; x: number } & Base);
export interface Bag { id: number; [key: string]: unknown }
export function save(order: Order) {}
export function send(event: Event) {}
export function base() { return { id: 1 }; }
=== use.ts
import { type Bag, type Base, type Line, type Order, base, save, send } from "./types";
save({ id: 1, lines: [], paid: true }); // => paid=types.ts:Order.paid id=types.ts:Base.id
save({ id: 1, lines: [] }); // => paid!MissingField
save({ id: 1, lines: [], paid: true, noet: "" }); // => noet!UnknownField
save({ id: 1, lines: [{ sku: "a" }, { count: 1 }], paid: true }); // => sku!MissingField count=types.ts:Line.count
save({ ...base(), lines: [], paid: true });
save({ ...base(), lines: [] }); // => paid!MissingField
save({ ...JSON.parse(""), odd: 1 });
send({ type: "key", code: "a" });
send({ type: "click", x: 1 }); // => id!MissingField
send({ type: "drag", code: "a" }); // => type!WrongType
const part: Partial<Order> = {};
const picked: Pick<Order, "id" | "paid"> = { id: 1 }; // => paid!MissingField
const rest: Omit<Order, "lines" | "paid"> = { id: 1, paid: true }; // => paid!UnknownField
const bag: Bag = { id: 1, anything: 2 };
const cast = { id: 1 } as Order;
const table: Record<"a" | "b", Line> = { a: { sku: "" } }; // => b!MissingField
const mapped: { [K in keyof Order]?: Order[K] } = {};
const empty: {} = { any: 1 };
const wide = { id: 1, more: 2 };
const narrow: Base = wide;
const short: Order = wide; // => lines!MissingField
function line(full: boolean): Line { return full ? { sku: "" } : { count: 1 }; } // => sku!MissingField
async function later(): Promise<Line> { return { sku: "", size: 1 }; } // => size!UnknownField
const checked = { count: 1 } satisfies Line; // => sku!MissingField
// @ts-expect-error
save({ id: 1 });
"#,
    );
}

#[test]
fn a_tag_has_the_props_of_its_component() {
    check(
        r#"
=== package.json
{ "dependencies": { "react": "18" } }
=== Tag.tsx
import { type FC, type HTMLAttributes, type PropsWithChildren, forwardRef, memo } from "react";
export interface TagProps { text: string; loud?: boolean }
export function Tag({ text }: TagProps) { return <b>{text}</b>; }
export const Typed: FC<TagProps> = (props) => <b>{props.texts}</b>; // => texts!MissingMember(text)
export const Kept = memo((props: PropsWithChildren<TagProps>) => <b>{props.children}</b>);
export const Handed = forwardRef<HTMLElement, TagProps>((props, ref) => <b ref={ref} />);
export function Open(props: TagProps & HTMLAttributes<HTMLElement>) { return <b />; }
export function Bare() { return <b />; }
export function Old(props: TagProps) { return <b />; }
Old.defaultProps = { text: "" };
=== Shelf.tsx
import { Bare, Handed, Kept, Old, Open, Tag, type TagProps, Typed } from "./Tag";
export const tags = (props: TagProps) => [
  <Tag text="a" key="k" data-id="1" loud />, // => loud=Tag.tsx:TagProps.loud
  <Tag />, // => text!MissingField
  <Tag text="a" lound />, // => lound!UnknownField
  <Tag text={1} />, // => text!WrongType
  <Tag {...props} />,
  <Typed loud />, // => text!MissingField loud=Tag.tsx:TagProps.loud
  <Kept>a</Kept>, // => text!MissingField
  <Handed />, // => text!MissingField
  <Open text="a" title="b" />,
  <Open title="b" />, // => text!MissingField
  <Bare text="a" />, // => text!UnknownField
  <Old />,
  <Nowhere />, // => Nowhere!Unbound
];
"#,
    );
}

#[test]
fn a_member_is_missing_only_where_no_test_has_narrowed_its_receiver() {
    check(
        r#"
=== shop.ts
import { EventEmitter } from "node:events";
import { Readable } from "node:stream";
export class Shop extends EventEmitter { static open() {} stock = { count: 1 }; sell() { this.emit("sold"); } }
export class Vet { knows(pet: Pet): pet is Dog { return true; } isBusy(): this is { until: number } { return true; } }
export class Feed extends Readable {}
export interface Pet { name: string }
export interface Dog extends Pet { bark(): void }
export interface Plugins { own: string }
export enum Size { Small, Large }
export const ROLES = { admin: "admin", user: "user" } as const;
export function isDog(pet: Pet): pet is Dog { return true; }
export function mustBark(pet: Pet): asserts pet is Dog {}
export function usePath() { const render = () => ""; return { render, depth: 1 }; }
=== plugin.ts
export {};
declare module "./shop" { interface Plugins { added: string } }
=== use.ts
import { type Dog, Feed, type Pet, type Plugins, ROLES, Shop, Size, Vet, isDog, mustBark, usePath } from "./shop";
const shop = new Shop();
shop.on("sold", () => {});
shop.sel(); // => sel!MissingMember(sell)
shop.open(); // => open!MissingMember
Shop.open();
shop.stock.cuont; // => cuont!MissingMember(count)
shop.toString();
new Feed().pause();
Size.Medium; // => Medium!MissingMember
ROLES.viewer; // => viewer!MissingMember
const { render, url } = usePath(); // => url!MissingMember
function plain(pet: Pet) { pet.bark(); } // => bark!MissingMember
function guarded(pet: Pet) { if (isDog(pet)) pet.bark(); }
function asserted(pet: Pet) { mustBark(pet); pet.bark(); }
function deep(home: { pet: Pet }) { return isDog(home.pet) && home.pet.bark(); }
function asked(vet: Vet, pet: Pet) { return vet.knows(pet) && [pet.bark(), vet.fee]; } // => fee!MissingMember
function busy(vet: Vet) { return vet.isBusy() && vet.until; }
class Clinic extends Vet {
  wait() { return this.isBusy() && this.until; }
  work() { return this.until; } // => until!MissingMember
}
function probed(pet: Pet) { return "age" in pet && pet.age; }
function either(pet: Dog | { swim(): void }) { if ("swim" in pet) pet.swim(); }
function picked(pet: Pick<Dog, "name">) { pet.bark(); } // => bark!MissingMember
function merged(plugins: Plugins) { return plugins.added; }
function all(pets: Pet[]) {
  pets.filter(isDog).map((dog) => dog.bark());
  pets.map((pet) => pet.nmae); // => nmae!MissingMember
  return pets.isEmpty(); // => isEmpty!MissingMember
}
"#,
    );
}

#[test]
fn arguments_are_counted_and_typed() {
    check(
        r#"
=== lib.ts
export function one(name: string, size?: number) {}
export function many(a: string): void;
export function many(a: number, b: number, c: number): void;
export function many(...all: unknown[]) {}
export function stats(...args: [id: string, days: number]) {}
export function done(value: void) {}
export function tagged(parts: TemplateStringsArray, ...values: number[]) {}
export function visit(each: (name: string) => number) {}
export function pair(): [string, number] { return ["", 1]; }
export class Box<T> { constructor(public size: number) {} put(item: T) {} }
export class Crate extends Box<void> {}
export abstract class Plan {}
=== use.ts
import { Box, Crate, Plan, done, many, one, pair, stats, tagged, visit } from "./lib";
one("a", 1, 2); // => one!Misfit(3/1)
one(); // => one!Misfit(0/1)
one(1); // => name!WrongType
many(1, 2); // => many!Misfit(2/1)
many(1, 2, 3);
stats("a"); // => stats!Misfit(1/2)
stats(...pair());
done();
let count = 0;
many(count++, 2, 3);
tagged`a${1}b`;
visit((name) => 1);
visit((name, more) => 1); // => each!WrongType
visit(() => "a"); // => each!WrongType
new Crate(); // => Crate!Misfit(0/1)
new Crate(1).put();
new Box<string>(1).put(2); // => item!WrongType
new Plan(); // => Plan!Abstract
const [a, b, c] = pair(); // => !WrongType
const both: [string, number] = ["a"]; // => !WrongType
declare const Mark: unique symbol;
type Mark<T> = { [Mark]: T };
let box: Box; // => Box!Miscount
new Box<string, number>(1); // => Box!Miscount
one<string>("a"); // => one!Miscount
let mode: "on" | "off" = "on";
mode = "of"; // => mode!WrongType
function narrowed(id: string | number) { if (typeof id === "string") one(id); }
"#,
    );
}

#[test]
fn an_asynchronous_result_must_be_awaited() {
    check(
        r#"
=== auth.ts
export interface User { name: string }
export async function find(): Promise<User> { return { name: "" }; }
export async function allowed() { return true; }
export function greet(user: User) {}
=== use.ts
import { type User, allowed, find, greet } from "./auth";
async function run(): Promise<User> {
  find().name; // => name!NotAwaited
  (await find()).name;
  find().then(greet);
  greet(find()); // => user!WrongType
  if (allowed()) {} // => allowed!NotAwaited
  return find();
}
=== plain.js
import { allowed, find } from "./auth";
const user = find();
user.name; // => name!NotAwaited
user.catch(() => {});
const job = find();
job.cancel = () => {}; // => cancel?NotAwaited
job.cancel(); // => cancel?NotAwaited
job.label = 1; // => label?NotAwaited
const may = allowed(); // => allowed?NotAwaited
if (!may) {}
"#,
    );
}

#[test]
fn a_class_keeps_to_its_bases() {
    check(
        r#"
=== base.ts
export interface Named { name: string; nick?: string }
export abstract class Shape { abstract area(): number; draw(scale: number) {} private id = 1; }
=== use.ts
import { type Named, Shape } from "./base";
class Anonymous implements Named {} // => name!Unimplemented
class Person implements Named { constructor(public name: string) {} }
class Blob extends Shape { // => area!Unimplemented
  override paint() {} // => paint!OverridesNothing
  draw(scale: number, colour: string) {} // => draw!WrongType
}
function peek(shape: Shape) {
  shape.id; // => id!Inaccessible
  shape["id"];
}
"#,
    );
}

#[test]
fn modules_and_names_that_nothing_can_supply() {
    check(
        r#"
=== tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }
=== src/price.ts
export function total() {}
export interface Receipt {}
=== src/env.ts
export {};
declare global { const release: string }
=== src/use.ts
import { a } from "@/nope"; // => @/nope!MissingModule
import { b } from "./generated/client"; // => ./generated/client?MissingModule
export { c } from "./gone"; // => ./gone!MissingModule
const amount = 1;
total(); // => total!Unbound
amuont; // => amuont!Unbound(amount)
let paper: Receipt; // => Receipt!Unbound
let store: KVNamespace; // => KVNamespace?Unbound
structuredClone(release);
"#,
    );
}

#[test]
fn a_var_outlives_its_loop_and_a_sum_is_not_its_last_part() {
    check(
        r#"
=== a.ts
class Cat { speak() {} }
class Dog { speak() {} }
function show(text: string) {}
function run(cats: Cat[], dogs: Dog[], pairs: number[][], text: string, spare?: Cat) {
  for (var pet of cats) pet.speak(); // => speak=a.ts:Cat.speak
  for (var pet of dogs) pet.speak(); // => speak=a.ts:Dog.speak
  for (var [left] of pairs) {}
  for (var key in cats) {}
  for (const gone of cats) {}
  show(text += 1);
  (spare ??= new Cat()).speak(); // => speak=a.ts:Cat.speak
  return [pet, left, key, gone]; // => gone!Unbound
}
"#,
    );
}

#[test]
fn a_union_in_an_intersection_does_not_make_an_overridden_method_the_target() {
    check(
        r#"
=== a.ts
class Left { run() {} }
class Right { run() {} }
class Base { run() {} }
class Derived extends Base { run() {} }
export function start(job: (Left | Right) & Base & Derived) {
  job.run(); // => run=a.ts:Left.run run=a.ts:Right.run
}
"#,
    );
}

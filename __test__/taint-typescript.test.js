import { test } from "vitest";
import { expectMarkedSinks } from "./marked-sinks.js";

test("NestJS, Express and Next.js: types, interfaces and markup", () =>
  expectMarkedSinks(`
=== package.json
{"dependencies": {"@nestjs/common": "10", "express": "4", "pg": "8", "next": "15", "react": "19"}}
=== src/store.ts
import { Pool } from "pg";
export interface Store { find(name: string, page: number): Promise<unknown>; }
export class SqlStore implements Store {
  constructor(private readonly pool: Pool) {}
  async find(name: string, page: number) {
    await this.pool.query("SELECT 1 OFFSET " + page);
    await this.pool.query("SELECT $1", [name]);
    return this.pool.query(${"`"}SELECT '${"$"}{name}'${"`"}); // <- sql
  }
}
export class Command {
  constructor(readonly line: string, readonly folder: string) {}
  get whole() { return "nice " + this.line; }
}
=== src/controller.ts
import { Body, Controller, Get, Post, Query } from "@nestjs/common";
import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { Command, type Store } from "./store";
enum Mode { Fast = "fast" }
class Order { file!: string; count!: number; mode!: Mode; }
@Controller("a")
export class Orders {
  constructor(private readonly store: Store) {}
  @Get()
  list(@Query("name") name: string, @Query("page") page: number) {
    const command = new Command(name, "/tmp");
    execSync(command.whole); // <- shell
    execSync(command.folder);
    return this.store.find(name, page);
  }
  @Post()
  async add(@Body() order: Order) {
    execSync(${"`"}make ${"$"}{order.count} ${"$"}{order.mode}${"`"});
    await readFile(order.file as string); // <- path
  }
  helper(name: string) { execSync(name); }
}
=== src/plain.ts
import type { Request, Response } from "express";
export const show = async (req: Request, res: Response) => {
  const { url, ...rest } = req.body;
  await fetch(url!); // <- url
  await fetch(${"`"}${"$"}{process.env.API}/items/${"$"}{url}${"`"});
  const copy = { ...rest, code: "1" };
  eval(copy.code);
  new Function(copy.other); // <- eval
};
=== app/search/page.tsx
export default function Page({ searchParams }) {
  const plain = <p title={searchParams.q}>{searchParams.q}</p>;
  return <p dangerouslySetInnerHTML={{ __html: searchParams.q }} />; // <- html
}
`));

// The process that holds LadybugDB, so that a query which hangs or crashes it costs only that call.
import { createRequire } from "node:module";
import { join } from "node:path";
import { messageOf } from "../failure.ts";
import { EDGE_COLUMNS, NODE_TABLES, usualPairs } from "./schema.ts";

export type Request =
  | { type: "load"; library: string; folder: string; tables: string[] }
  | { type: "query"; statement: string; params: object; offset: number; limit: number };

export interface Reply {
  error?: string;
  columns?: string[];
  rows?: Record<string, unknown>[];
  total?: number;
}

interface Result {
  getColumnNamesSync(): string[];
  getNumTuples(): number;
  hasNext(): boolean;
  getNextSync(): Record<string, unknown>;
  close(): void;
}

interface Connection {
  query(statement: string): Promise<Result>;
  prepare(statement: string): Promise<{ isSuccess(): boolean; getErrorMessage(): string }>;
  execute(prepared: object, params: object): Promise<Result>;
  close(): Promise<void>;
}

interface Library {
  Database: new (
    path: string,
    buffer: number,
    compresses: boolean,
    isReadOnly: boolean,
    maxBytes: number,
  ) => { close(): Promise<void> };
  Connection: new (database: object) => Connection;
}

const BUFFER_BYTES = 2 ** 31;
const MAX_BYTES = 2 ** 35;
let connection: Connection | undefined;

async function load({ library, folder, tables }: Request & { type: "load" }): Promise<Reply> {
  const { Database, Connection } = createRequire(import.meta.url)(library) as Library;
  connection = new Connection(new Database(":memory:", BUFFER_BYTES, false, false, MAX_BYTES));
  const pairs = [...new Set([...tables.filter((table) => table.includes("-")), ...usualPairs()])].map((pair) =>
    pair.split("-"),
  );
  const source = (table: string): string => JSON.stringify(join(folder, `${table}.csv`).replaceAll("\\", "/"));
  const format = `header=false, auto_detect=false, parallel=false, escape='"'`;
  const copy = (table: string): string => {
    const [from, to] = table.split("-");
    return to
      ? `COPY CodeRelation FROM ${source(table)} (from='${from}', to='${to}', ${format})`
      : `COPY \`${from}\` FROM ${source(table)} (${format})`;
  };
  const statements = [
    ...Object.entries(NODE_TABLES).map(
      ([label, columns]) => `CREATE NODE TABLE \`${label}\` (id STRING PRIMARY KEY, ${columns})`,
    ),
    `CREATE REL TABLE CodeRelation (${pairs.map(([from, to]) => `FROM \`${from}\` TO \`${to}\``).join(", ")}, ${EDGE_COLUMNS})`,
    ...tables.toSorted((a, b) => Number(a.includes("-")) - Number(b.includes("-"))).map(copy),
    // A second line of defence, behind the guard.
    "BEGIN TRANSACTION READ ONLY",
  ];
  for (const statement of statements) (await connection.query(statement)).close();
  return {};
}

async function query(
  open: Connection,
  { statement, params, offset, limit }: Request & { type: "query" },
): Promise<Reply> {
  const prepared = await open.prepare(statement);
  if (!prepared.isSuccess()) throw new Error(prepared.getErrorMessage());
  const result = await open.execute(prepared, params);
  const rows = [];
  for (let place = 0; place < offset + limit && result.hasNext(); place++) {
    const row = result.getNextSync();
    if (place >= offset) rows.push(row);
  }
  const reply = { columns: result.getColumnNamesSync(), rows, total: Number(result.getNumTuples()) };
  result.close();
  return JSON.parse(JSON.stringify(reply, (_, value) => (typeof value === "bigint" ? Number(value) : value)));
}

process.on("message", async (request: Request) => {
  try {
    process.send?.(request.type === "load" ? await load(request) : await query(connection as Connection, request));
  } catch (thrown) {
    // An error ends the transaction.
    await connection?.query("BEGIN TRANSACTION READ ONLY").catch(() => {});
    process.send?.({ error: messageOf(thrown) } satisfies Reply);
  }
});
// Exiting in the usual way would wait for a running query.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

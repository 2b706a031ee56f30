// The line that is marked in the source, so that the rows which lead to it can say so.
import { address } from "./address.ts";
import { redraw } from "./redraw.ts";

let marked: number | undefined;

export function setMarkedLine(line: number | undefined): void {
  if (marked === line) return;
  marked = line;
  redraw();
}

export function isMarked(file: string, line: number): boolean {
  return marked === line && address().file === file;
}

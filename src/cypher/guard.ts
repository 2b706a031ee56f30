// Lets only reading clauses through. The engine's own read-only mode still reads files and loads extensions.
import { Failure } from "../failure.ts";

const MAX_CHARS = 16_000;
const OPENERS = ["MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN"];
const FORBIDDEN = new Set(
  "ALTER ATTACH CALL CHECKPOINT COPY CREATE DELETE DETACH DROP EXPORT FOREACH IMPORT INSERT INSTALL LOAD MERGE REMOVE SET UNINSTALL UPDATE".split(
    " ",
  ),
);
/** Comments, strings, quoted names, words, and any other character. */
const TOKEN =
  /\/\*[\s\S]*?\*\/|\/\/[^\r\n]*|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\[\s\S])*'|`[^`]*`|[A-Za-z_]\w*|0[xX][\dA-Fa-f]+|\d+(?:\.\d*)?(?:[eE]-?\d+)?|[\s\S]/g;

/**
 * The statement as it may be run. Its comments are blanked, so the engine cannot end one elsewhere than we did,
 * and positions in its errors still hold.
 */
export function readOnly(statement: string): string {
  if (statement.length > MAX_CHARS)
    throw new Failure(
      `The statement has ${statement.length} characters; the limit is 16,000.`,
      "Pass long values in params.",
    );
  const pieces = (statement.match(TOKEN) ?? []).map((piece) =>
    /^\/[*/]./s.test(piece) || piece === "//" ? piece.replace(/[^\n]/g, " ") : piece,
  );
  const tokens = pieces.filter((piece) => piece.trim()).map((piece) => piece.toUpperCase());
  if (tokens.at(-1) === ";") tokens.pop();
  const refuse = (cause: string): never => {
    throw new Failure(
      `Cypher is read-only here: ${cause}.`,
      "Use MATCH, WHERE, WITH, UNWIND and RETURN. Put a name that is a keyword in backticks.",
    );
  };
  // After `name.` or `$`, a word is a property or a parameter.
  const isName = (place: number): boolean =>
    tokens[place - 1] === "$" || (tokens[place - 1] === "." && /^[A-Z_`]/.test(tokens[place - 2] ?? ""));
  const forbidden = tokens.find((token, place) => FORBIDDEN.has(token) && !isName(place));
  if (forbidden) refuse(`${forbidden} is refused`);
  if (tokens.includes(";")) refuse("only one statement is run at a time");
  if (!OPENERS.includes(tokens[0] ?? ""))
    refuse(`line 1, offset 0: a statement cannot begin with ${tokens[0]?.slice(0, 30) ?? "nothing"}`);
  return withRangesFirst(pieces).join("");
}

/** GitNexus documents `[:R {…}*1..3]`, and the engine wants the range before the properties. */
function withRangesFirst(pieces: string[]): string[] {
  for (let close = pieces.indexOf("]"); close >= 0; close = pieces.indexOf("]", close + 1)) {
    const [open, end] = [pieces.lastIndexOf("{", close), pieces.lastIndexOf("}", close)];
    const isRange = open >= 0 && open < end && /^\s*\*[\s\d.]*$/.test(pieces.slice(end + 1, close).join(""));
    if (isRange) pieces.splice(open, 0, ...pieces.splice(end + 1, close - end - 1));
  }
  return pieces;
}

// Mikk's tools about the whole project, and about the session.
import { found, isMiss } from "../../answer.ts";
import { Failure } from "../../failure.ts";
import type { Complexity, DeadCode, Routes } from "../../generated/core.ts";
import type { Answer, Fields } from "../../workspaces/live.ts";
import { SESSION_CONTEXT, SEVERITY } from "../safety.ts";
import { off, required, type Tool, text } from "../tool.ts";
import { Usage } from "../usage.ts";
import { type Ask, count, EVERYTHING, flag, paged, tool, under } from "./define.ts";

/** What is taken from the brief of a session. */
const EXPLAINED = ["project", "languages", "built_with", "commands", "modules", "entry_points", "hub_files"];

async function explainCodebase(ask: Ask): Promise<Answer> {
  const session: Fields = found((await ask("get_session_context", {})).fields);
  const brief = Object.entries(session).filter(([name]) => EXPLAINED.includes(name.replace(/_total$/, "")));
  const { routes, routes_total } = (await ask("inspect", { what: "routes", limit: 20 })).fields as Routes;
  const api = routes.map(({ method, path, file, line }) => ({ route: `${method} ${path}`, file, line }));
  return { fields: { ...Object.fromEntries(brief), api, api_total: routes_total, warning: session.warning } };
}

async function deadCode(ask: Ask, args: Fields): Promise<Answer> {
  const asked = { what: "dead_code", target: args.moduleId, include_exported: args.includeExported, ...EVERYTHING };
  const { symbols, symbols_total, ...rest } = (await ask("inspect", asked)).fields as DeadCode;
  const long = symbols.filter(({ start_line, end_line }) => end_line - start_line + 1 >= Number(args.minLines));
  return { fields: { ...paged("symbols", long, args), ...rest } };
}

async function complexity(ask: Ask, args: Fields): Promise<Answer> {
  const asked = { what: "complexity", target: args.moduleId, ...EVERYTHING };
  const { functions, functions_total, ...rest } = (await ask("inspect", asked)).fields as Complexity;
  const complex = functions.filter(({ complexity }) => complexity >= Number(args.minComplexity));
  return { fields: { ...paged("functions", complex, args), ...rest } };
}

async function classifyFile(ask: Ask, { filePath }: Fields): Promise<Answer> {
  const outline = (await ask("inspect", { what: "outline", target: filePath, limit: 1 })).fields;
  if (isMiss(outline) || !("file" in outline)) return { fields: outline };
  const [listed] = found((await ask("list_files", { target: outline.file, offset: 0 })).fields).files;
  const { routes } = (await ask("inspect", { what: "routes", target: outline.file, ...EVERYTHING })).fields as Routes;
  return { fields: { ...listed, routes: routes.map(({ method, path }) => `${method} ${path}`) } };
}

async function indexProject(ask: Ask, { strict }: Fields): Promise<Answer> {
  const fields = found((await ask("status", {})).fields);
  if (strict && fields.files_with_syntax_errors > 0) {
    throw new Failure(
      `${fields.files_with_syntax_errors} file(s) parsed only in part.`,
      "The rest is indexed. Mend them, or leave strict out.",
    );
  }
  return { fields: { status: "current", ...fields } };
}

/** A tool about the client's own session, which needs no workspace. */
function sessionTool(name: string, description: string, run: NonNullable<Tool["run"]>): Tool {
  return { name: `mikk_${name}`, description, scope: "server", parameters: {}, run };
}

export const PROJECT_TOOLS: Tool[] = [
  under(SESSION_CONTEXT),
  tool("explain_codebase", "Get the project's stack, modules, entry points and API.", {}, explainCodebase),
  tool(
    "index_project",
    "Bring the index up to date, as every call does, and give its counts.",
    { strict: off },
    indexProject,
  ),
  tool("get_constraints", "List the rules and decisions of mikk.json, and what breaks them.", {}, (ask) =>
    ask("inspect", { what: "constraints" }),
  ),
  tool("list_modules", "List the modules.", {}, (ask) => ask("inspect", { what: "modules" })),
  tool("get_module_detail", "Get a module's files, symbols and dependencies.", { moduleId: required }, (ask, args) =>
    ask("inspect", { what: "module", target: args.moduleId }),
  ),
  tool(
    "list_files",
    "List the indexed files that pass some filters.",
    { moduleId: text, language: text, hasImports: flag, hasExports: flag, limit: count(50) },
    (ask, { moduleId, language, hasImports, hasExports }) =>
      ask("list_files", { target: moduleId, language, has_imports: hasImports, has_exports: hasExports }),
  ),
  tool("classify_file", "Say what a file is for.", { filePath: required }, classifyFile),
  tool("get_routes", "List the HTTP routes.", {}, (ask) => ask("inspect", { what: "routes" })),
  tool(
    "dead_code",
    "List the code that nothing uses.",
    { moduleId: text, includeExported: off, minLines: count(3, 0), limit: count(50) },
    deadCode,
  ),
  tool(
    "get_complexity",
    "List the most complex functions.",
    { moduleId: text, minComplexity: count(5, 0), limit: count(30) },
    complexity,
  ),
  tool(
    "taint_analysis",
    "Find where outside input reaches SQL, a shell, eval, a file path, a URL or raw HTML.",
    {
      severity: { ...SEVERITY, default: "all" },
      limit: count(30),
      sources: { type: "array" },
      sinks: { type: "array" },
    },
    (ask, { severity, sources, sinks }) => ask("inspect", { what: "taint", severity, sources, sinks }),
  ),
  sessionTool("token_stats", "Say how much has been sent in this session.", async (_, { usage = new Usage() }) => ({
    fields: usage.report(),
  })),
  sessionTool("reset_session", "Clear the count of mikk_token_stats.", async (_, { usage = new Usage() }) => ({
    fields: { reset: true, clearedCalls: usage.reset() },
  })),
];

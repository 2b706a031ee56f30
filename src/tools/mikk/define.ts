// What each of Mikk's tools is made from.
import type { QuestionName } from "../../answer.ts";
import type { Answer, Fields, LiveWorkspace } from "../../workspaces/live.ts";
import { type Caller, off, PAGING, type Parameter, type Tool } from "../tool.ts";

export const flag: Parameter = { type: "boolean" };
/** The page that has a whole list. */
export const EVERYTHING = { limit: PAGING.limit.maximum, offset: 0 };

export function count(fallback: number, minimum = 1): Parameter {
  return { ...PAGING.limit, minimum, default: fallback };
}

const PROJECT = {
  workspace_path: { type: "string", aliases: ["repo", "projectRoot"], unlisted: true },
} satisfies Record<string, Parameter>;
const HIDDEN_PAGING = { limit: { ...PAGING.limit, unlisted: true }, offset: { ...PAGING.offset, unlisted: true } };

export const BUDGET = {
  tokenBudget: { type: "integer", default: 1200, minimum: 128, maximum: 100_000 },
  abortOnHighTokens: off,
} satisfies Record<string, Parameter>;

/** Asks one of our questions, for the caller's page unless the arguments name another. */
export type Ask = LiveWorkspace["ask"];

export function tool(
  name: string,
  description: string,
  parameters: Record<string, Parameter>,
  answer: (ask: Ask, args: Fields, caller: Caller) => Promise<Answer>,
): Tool {
  return {
    name: `mikk_${name}`,
    description,
    scope: "one",
    parameters: { ...HIDDEN_PAGING, ...parameters, ...PROJECT },
    ask(workspace, args, caller) {
      const page = { limit: args.limit, offset: args.offset };
      return answer((question, own) => workspace.ask(question, { ...page, ...own }, caller.signal), args, caller);
    },
  };
}

/** One of our tools, which Mikk has too. */
export function under(ours: Tool & { name: QuestionName }, more: Record<string, Parameter> = {}): Tool {
  return {
    ...ours,
    name: `mikk_${ours.name}`,
    description: `Mikk's name for ${ours.name}.`,
    parameters: { ...ours.parameters, ...more, ...PROJECT, ...(ours.parameters.limit && HIDDEN_PAGING) },
    ask: (workspace, args, { signal }) => workspace.ask(ours.name, args, signal),
  };
}

/** One page of a list, under its name. */
export function paged(name: string, items: unknown[], { limit, offset }: Fields): Fields {
  const start = Number(offset ?? 0);
  const shown = items.slice(start, start + Number(limit ?? items.length));
  return { [name]: shown, ...(shown.length < items.length && { [`${name}_total`]: items.length }) };
}

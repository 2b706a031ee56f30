// The tools that answer from the graph.
import { listRepos } from "./status.ts";
import { PAGING, type Tool } from "./tool.ts";

export const GRAPH_TOOLS: Tool[] = [
  {
    name: "list_repos",
    description: "List the workspaces, with their counts and last commit, to learn the names that other tools take.",
    scope: "server",
    parameters: { ...PAGING },
    run: listRepos,
  },
];

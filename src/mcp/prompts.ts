interface Prompt {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: false }[];
  write(args: Record<string, string>): string;
}

export const PROMPTS: Prompt[] = [
  {
    name: "detect_impact",
    description: "Review the uncommitted change before a commit",
    arguments: [
      { name: "scope", description: "unstaged, staged, all (the default) or compare", required: false },
      { name: "base_ref", description: "The branch or commit to compare with", required: false },
    ],
    write: ({ scope, base_ref }) => `Review my change before I commit it.

1. Call detect_changes with ${JSON.stringify({ scope: scope || (base_ref ? "compare" : "all"), base_ref: base_ref || undefined })}.
2. Read each line under breaks and possible_breaks, and say how to mend it.
3. For each symbol that was removed or has a new signature, call impact, and note the callers that deserve a look.
4. Run test_command if you can.

End with the risk, what is broken, which tests cover the change, and what no test reaches.`,
  },
  {
    name: "generate_map",
    description: "Write architecture notes with a Mermaid diagram",
    arguments: [{ name: "repo", description: "The workspace; default: this project", required: false }],
    write: ({
      repo,
    }) => `Write architecture notes for ${repo ? `the workspace ${JSON.stringify(repo)}, which you pass as repo to each tool` : "this project"}.

1. Call get_session_context, then inspect with what set to modules, routes and cycles.
2. For the five largest modules, call inspect with what set to module.
3. Call query for the main things that the project does, and follow the best flows with context.
4. Call inspect with what set to call_graph and no target, for a Mermaid map of the modules.

Give an overview, a paragraph for each module, the main flows step by step, and the Mermaid map. Cite files, and state only what the tools showed.`,
  },
];

// What is asked about routes and flows.
import type { FlowDetail, FlowList, Route, Routes } from "../../../generated/core.ts";
import { ALL, type Asked, useAnswer } from "../state/answers.ts";

type Warned<T> = Asked<T & { warning?: string }>;

export function useRoutes(): Warned<Routes> {
  return useAnswer("inspect", { what: "routes", ...ALL }) as Warned<Routes>;
}

/** Only an answer about few routes has the requests that reach them. */
export function useRoute(label: string): Warned<Routes> {
  return useAnswer("inspect", { what: "routes", target: label, ...ALL }) as Warned<Routes>;
}

export function useFlows(): Warned<FlowList> {
  return useAnswer("flows", ALL) as Warned<FlowList>;
}

export function useFlow(name: string | undefined): Warned<FlowDetail> {
  return useAnswer("flows", name === undefined ? undefined : { name }) as Warned<FlowDetail>;
}

/** As a flow names its route. */
export function routeLabel({ method, path }: Route): string {
  return `${method} ${path}`;
}

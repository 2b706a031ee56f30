// Gives a component an answer, and keeps it current.
//
// Invariant: what it gives is never about something else than was asked. While another question loads, there is none.
import { useEffect, useRef, useState } from "preact/hooks";
import { type Found, isMiss, type Missed, type QuestionName } from "../../../answer.ts";
import { address } from "./address.ts";
import { type Arguments, fetchAnswer, urlOf } from "./api.ts";
import { pulse } from "./pulse.ts";

const KEPT = 60;
/** A warning may be of something that passes, such as modules that are still being worked out. */
const RETRY_MS = [2000, 5000, 15_000];
const MOST = 10_000;

/** With none of these, it is still loading. */
export interface Asked<T> {
  value?: T;
  miss?: Missed;
  error?: string;
}

interface Result extends Asked<object> {
  json?: string;
}

const known = new Map<string, { promise: Promise<Result>; result?: Result }>();
let knownAt: string | undefined;

function recall(url: string): { promise: Promise<Result>; result?: Result } | undefined {
  if (knownAt !== pulse().stamp) known.clear();
  knownAt = pulse().stamp;
  return known.get(url);
}

function load(url: string): Promise<Result> {
  const earlier = recall(url);
  if (earlier) return earlier.promise;
  const promise = fetchAnswer(url).then(
    (json): Result => {
      const fields = JSON.parse(json);
      return isMiss(fields) ? { json, miss: fields } : { json, value: fields };
    },
    ({ message }: Error): Result => ({ error: message }),
  );
  const entry = { promise };
  promise.then((result) => Object.assign(entry, { result }));
  if (known.size >= KEPT) known.delete(known.keys().next().value ?? "");
  known.set(url, entry);
  return promise;
}

/** Asks one question again and again, but one at a time: edits that come faster than its answers must not starve it. */
class Follower {
  private isBusy = false;
  private isStopped = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly url: string,
    private readonly show: (result: Result) => void,
  ) {}

  async update(tries = 0): Promise<void> {
    if (this.isBusy) return;
    clearTimeout(this.timer);
    const { stamp } = pulse();
    this.isBusy = true;
    const result = await load(this.url);
    this.isBusy = false;
    if (this.isStopped) return;
    this.show(result);
    if (stamp !== pulse().stamp) return this.update();
    const mayPass = result.error !== undefined || "warning" in (result.value ?? result.miss ?? {});
    if (!mayPass || tries >= RETRY_MS.length) return;
    this.timer = setTimeout(() => {
      known.delete(this.url);
      this.update(tries + 1);
    }, RETRY_MS[tries]);
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }
}

/** Without `args`, nothing is asked. */
export function useAnswer<Q extends QuestionName>(name: Q, args: Arguments | undefined): Asked<Found<Q>> {
  const repo = address().workspace;
  const url = args && urlOf(name, { repo, ...args });
  // A longer list of the same thing may take the shorter one's place when it comes.
  const subject = args && urlOf(name, { repo, ...args, limit: undefined });
  const [held, hold] = useState<{ subject?: string; result?: Result }>({});
  const follower = useRef<Follower | undefined>(undefined);
  useEffect(() => {
    const show = (result: Result): void => {
      const isSame = (other?: Result): boolean => result.json !== undefined && other?.json === result.json;
      hold((held) => (held.subject === subject && isSame(held.result) ? held : { subject, result }));
    };
    const own = url ? new Follower(url, show) : undefined;
    follower.current = own;
    return () => own?.stop();
  }, [url]);
  useEffect(() => {
    follower.current?.update();
  }, [url, pulse().stamp]);
  const result = url && (held.subject === subject ? held.result : recall(url)?.result);
  return (result || {}) as Asked<Found<Q>>;
}

export function isLoading({ value, miss, error }: Asked<unknown>): boolean {
  return !value && !miss && error === undefined;
}

/** How many rows to ask for, and how to ask for more while the server gives more. */
export function useLimit(first: number): [number, (() => void) | undefined] {
  const [limit, setLimit] = useState(first);
  return [limit, limit < MOST ? () => setLimit(Math.min(MOST, limit * 5)) : undefined];
}

export const ALL = { limit: MOST };

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { describeProgress, waitForIndex } from "../src/tools/call.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const progress = (seconds_left) => ({ stage: "reading", done: 10, total: 900, seconds_left });

test.each([
  [300, 250],
  [30, 20_000],
  [undefined, 20_000],
])("with %s s of indexing left, a call waits %i ms", async (secondsLeft, waitMs) => {
  const workspace = { sync: () => new Promise(() => {}), progress: () => progress(secondsLeft) };
  const began = Date.now();
  const waiting = waitForIndex(workspace, { patienceMs: 20_000 }).then((isCurrent) => [isCurrent, Date.now() - began]);
  await vi.advanceTimersByTimeAsync(30_000);
  expect(await waiting).toEqual([false, waitMs]);
});

test("progress says how long is left", () => {
  expect(describeProgress(progress(300))).toBe("reading 10 of 900 files, about 300 s left");
});

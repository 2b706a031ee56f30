// The shell only passes messages, which V8's defaults are not made for.
import { setFlagsFromString } from "node:v8";

/**
 * The optimisers and a growing nursery would cost each process 9 MB, and gain nothing.
 * Node's own modules load more slowly after this, so call it once the usual ones are loaded.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--no-opt --no-maglev --semi-space-growth-factor=1");
}

/** Makes the first calls of a function as fast as later ones. Code that runs once only loses, so load modules first. */
export function compileAtOnce(): void {
  setFlagsFromString("--always-sparkplug --no-lazy-feedback-allocation");
}

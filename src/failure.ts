/** A failure that names its cause and its cure. */
export class Failure extends Error {
  constructor(
    readonly error: string,
    readonly cure: string,
  ) {
    super(`${error} ${cure}`);
  }

  /** Whatever was thrown, as a failure. The engine throws its own as JSON. */
  static from(thrown: unknown): Failure {
    if (thrown instanceof Failure) return thrown;
    const message = messageOf(thrown);
    if (message.startsWith('{"error":')) {
      const { error, cure } = JSON.parse(message) as { error: string; cure: string };
      return new Failure(error, cure);
    }
    const cure =
      codeOf(thrown) === "ENOSPC"
        ? "Free some disk space and try again."
        : "Run `nakshastramcp doctor` to find the cause.";
    return new Failure(`${message.replace(/\.$/, "")}.`, cure);
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

export function codeOf(thrown: unknown): string | undefined {
  return (thrown as NodeJS.ErrnoException | undefined)?.code;
}

// The log holds events and timings, never queries, source text or secrets.
import { rm } from "node:fs";
import type { Logger } from "winston";
import { earlierLogFile, logFile } from "./data-folder.ts";
import { ownFolder } from "./home.ts";
import type { Settings } from "./settings.ts";

export type Level = "debug" | "info" | "warn" | "error";

const LEVELS = { DEBUG: "debug", INFO: "info", WARNING: "warn", ERROR: "error" } as const;

/** Keeps entries until `open` is called, so that loading winston never delays a first answer. */
export class Log {
  private logger?: Logger;
  private opening?: Promise<void>;
  private waiting: [Level, string][] = [];

  constructor(private readonly settings: Settings) {}

  get level(): Level {
    return LEVELS[this.settings.log_level];
  }

  write(level: Level, message: string): void {
    const line = `${new Date().toISOString()} ${level.toUpperCase()} [${process.pid}] ${message.replaceAll("\n", " ")}`;
    if (this.logger) this.logger.log(level, line);
    else this.waiting.push([level, line]);
  }

  open(): Promise<void> {
    this.opening ??= import("winston")
      .then(({ default: winston }) => {
        const { log_max_bytes, log_backup_count } = this.settings;
        ownFolder("logs");
        const file = new winston.transports.File({
          filename: logFile(),
          maxsize: log_max_bytes,
          maxFiles: log_backup_count + 1,
          tailable: true,
        });
        // Winston keeps one earlier file, however few it is told to.
        if (log_backup_count === 0) file.on("open", () => rm(earlierLogFile(), () => {}));
        this.logger = winston.createLogger({
          level: this.level,
          format: winston.format.printf(({ message }) => String(message)),
          transports: [file],
        });
        // A log that cannot be written must not end the server.
        for (const emitter of [this.logger, file]) emitter.on("error", () => {});
        for (const [level, line] of this.waiting.splice(0)) this.logger.log(level, line);
      })
      .catch(() => {});
    return this.opening;
  }

  async close(): Promise<void> {
    await this.open();
    await new Promise<void>((done) => {
      setTimeout(done, 500).unref();
      this.logger?.transports[0]?.once("finish", done);
      if (this.logger) this.logger.end();
      else done();
    });
    this.logger = undefined;
    this.opening = undefined;
  }
}

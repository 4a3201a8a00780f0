import type { JsonObject } from "../../util/json.js";

/** Who reads the repaired schema: the gate's own check, a model's API, or a client that checks results. */
export type Reader = "gate" | "model" | "client";

/** What one repair has come across. */
export class Findings {
  readonly reader: Reader;
  /** The reader would refuse the schema as it was written. */
  isRefused = false;
  /** The keywords that were not understood. */
  readonly ignored: { schema: JsonObject; keyword: string }[] = [];
  /** The schemas in which the gate lets more pass than a server might. */
  readonly lenient: JsonObject[] = [];

  constructor(reader: Reader) {
    this.reader = reader;
  }

  /** With no reader named, by all of them. */
  refused(by: Reader = this.reader): void {
    this.isRefused ||= by === this.reader;
  }

  ignore(schema: JsonObject, keyword: string): void {
    this.refused();
    this.ignored.push({ schema, keyword });
  }

  drop(schema: JsonObject, keyword: string): void {
    this.ignore(schema, keyword);
    delete schema[keyword];
  }
}

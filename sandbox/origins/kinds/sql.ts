import { identify } from "sql-query-identifier";
import { type Effect, strongest } from "./kind.js";

/** Comments, strings, quoted names, words and single marks. */
const LEXEME = /--[^\n]*|\/\*(?!!)[^]*?\*\/|'[^']*(?:''[^']*)*'|"[^"]*"|`[^`]*`|[\p{L}\d_.]+|\S/gu;
/** Wherever they stand: a CTE, an ALTER or an EXPLAIN ANALYZE can hide one from a statement's type. */
const DESTROYS =
  /\b(?:DROP|TRUNCATE|GRANT|REVOKE|ATTACH|OUTFILE|DUMPFILE|LOAD_EXTENSION|PG_TERMINATE_BACKEND|DBLINK\w*)\b|(?<!\bON )\bDELETE\b/;
const WRITES = /\b(?:INSERT|INTO|MERGE)\b|(?<!\b(?:FOR|ON) )\bUPDATE\b/;

export interface Statement {
  effect: Effect;
  /** Tables, strings, and the numbers that pick rows. */
  values: string[];
}

export function readSql(sql: string): Statement {
  const lexemes = (sql.match(LEXEME) ?? []).filter((lexeme) => !/^(?:--|\/\*)/.test(lexeme));
  const strings = lexemes.filter((lexeme) => /^['"]./s.test(lexeme));
  const bare = lexemes.map((lexeme) => (/^['"`]./s.test(lexeme) ? "_" : lexeme.toUpperCase())).join(" ");
  const numbers = Array.from(
    bare.matchAll(/(?:ID|KEY|NUMBER) (?:= (\d+)|IN \(([\d, ]+))/g),
    ([, one, many]) => (one ?? many ?? "").match(/\d+/g) ?? [],
  );
  const values = [...strings.map((text) => text.slice(1, -1).replaceAll("''", "'")), ...numbers.flat()];
  // Dialects disagree on where a string ends after a backslash, or between dollar signs.
  if (/\\['"]|\$\w*\$/.test(sql) || lexemes.includes("'")) return { effect: "destroy", values };

  try {
    const statements = identify(sql, { strict: false, identifyTables: true });
    const effects = statements.map(({ executionType, text }): Effect => {
      if (
        ["LISTING", "INFORMATION", "TRANSACTION"].includes(executionType) ||
        /^\s*(?:PRAGMA [^=]*|(?:VALUES|SHOW|DESCRIBE|EXPLAIN)\b.*)$/is.test(text)
      )
        return "read";
      return executionType === "MODIFICATION" ? "write" : "destroy";
    });
    const overwritesAll = bare
      .split(";")
      .some((statement) => /^ ?UPDATE\b/.test(statement) && !/\bWHERE\b/.test(statement));
    const inWords = DESTROYS.test(bare) || overwritesAll ? "destroy" : WRITES.test(bare) ? "write" : "read";
    const tables = Array.from(
      bare.matchAll(/\b(?:UPDATE|INTO|ALTER TABLE|DROP TABLE|DELETE FROM) ([\p{L}\d_.]{2,})/gu),
      ([, name]) => name!.toLowerCase(),
    );
    return { effect: strongest([...effects, inWords]), values: [...tables, ...values] };
  } catch {
    return { effect: "destroy", values };
  }
}

import { compileFunction } from "node:vm";
import type { Jiti } from "jiti";
import { messageOf } from "../../util/text.js";
import { type Outline, outlineBindings } from "./outline.js";

export interface Compiled {
  /** The body of a function in the manner of CommonJS, with its imports moved to the top. */
  code: string;
  /** As base64 of JSON. It leads from `code` back to the text. */
  sourceMap: string | undefined;
  /** Whether it was written so. */
  isCommonJs: boolean;
  isAsync: boolean;
  /** Those that are written out in it, by tool. */
  bindings: Map<string, Outline>;
}

const INLINE_MAP = "//# sourceMappingURL=data:";
const AS_SCRIPT = { sourceType: "script", parserOpts: { allowReturnOutsideFunction: true } };

/** Throws a SyntaxError whose last line is the place. */
export function compile(jiti: Jiti, file: string, text: string, how: "import" | "require"): Compiled {
  const source = text.replace(/^#!/, "//");
  const ts = /\.[cm]?tsx?$/.test(file);
  const isCommonJs = !ts && !file.endsWith(".mjs") && parsesAsCommonJs(source);
  const isAsync = how === "import" && !isCommonJs;
  const bindings = new Map<string, Outline>();
  const { code, error } = jiti.options.transform!({
    source,
    filename: file,
    ts,
    async: isAsync,
    interopDefault: true,
    babel: {
      ...(isCommonJs && AS_SCRIPT),
      sourceMaps: "inline",
      sourceFileName: file,
      inputSourceMap: false,
      plugins: [outlineBindings(bindings)],
    },
  });
  if (!error) {
    const mapAt = code.lastIndexOf(INLINE_MAP);
    if (mapAt < 0) return { code, sourceMap: undefined, isCommonJs, isAsync, bindings };
    const sourceMap = code.slice(code.indexOf(",", mapAt) + 1);
    return { code: code.slice(0, mapAt), sourceMap, isCommonJs, isAsync, bindings };
  }
  const { line = 1, column = 0 } = (error as { loc?: { line: number; column: number } }).loc ?? {};
  const cause = messageOf(error).replace(/^.*?: | \(\d+:\d+\)[^]*/g, "");
  throw new SyntaxError(`${cause}\n${file}:${line}:${column + 1}`);
}

function parsesAsCommonJs(source: string): boolean {
  try {
    compileFunction(source, ["exports", "require", "module", "__filename", "__dirname"]);
    return true;
  } catch {
    return false;
  }
}

// Runs users' TypeScript. It is large, so it is bundled apart and loaded only where there are `modules`.
import { createJiti } from "jiti/static";
import * as zod from "zod";

/** `provided` packages, and zod, can be imported even where there is no node_modules. Each load starts afresh. */
export async function loadModule(
  file: string,
  provided: Record<string, unknown>,
  onFile: (file: string) => void,
): Promise<unknown> {
  const options = { moduleCache: false, fsCache: false, interopDefault: false };
  const compiler = createJiti(file, options);
  const jiti = createJiti(file, {
    ...options,
    virtualModules: { zod, "zod/v4": zod, ...provided },
    transform: (source) => {
      if (source.filename) onFile(source.filename);
      return compiler.options.transform!(source);
    },
  });
  return jiti.import(file);
}

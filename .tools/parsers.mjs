// The parsers behind the kinds cost a tenth of the start, and many runs need none. So each is loaded at its first use.
const PARSERS = {
  "entities/decode": "decodeHTML",
  "libphonenumber-js/min": "parsePhoneNumberFromString",
  re2js: "RE2JS.compile",
  "sql-query-identifier": "identify",
  unbash: "parse",
};

/** The source of dist/parsers.cjs. */
export const parsersEntry = {
  contents: Object.entries(PARSERS)
    .map(([path, name]) => `exports["${name}"] = () => require("${path}").${name};`)
    .join("\n"),
  resolveDir: ".",
};

export const parsersOnUse = {
  name: "parsers-on-use",
  setup(build) {
    const namespace = "parser";
    build.onResolve({ filter: new RegExp(`^(${Object.keys(PARSERS).join("|")})$`) }, ({ path }) => ({
      path,
      namespace,
    }));
    build.onResolve({ filter: /./, namespace }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace }, ({ path }) => {
      const [name, method] = PARSERS[path].split(".");
      const onUse = `(...args) => (loaded ??= require("./parsers.cjs")["${PARSERS[path]}"]())(...args)`;
      return { contents: `let loaded; export const ${name} = ${method ? `{ ${method}: ${onUse} }` : onUse};` };
    });
  },
};

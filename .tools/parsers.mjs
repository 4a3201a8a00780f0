// The parsers behind the kinds cost a tenth of the start, and many runs need none. So each is loaded at its first use.
const PARSERS = {
  "entities/decode": "decodeHTML",
  "libphonenumber-js/min": "parsePhoneNumberFromString",
  "sql-query-identifier": "identify",
  unbash: "parse",
};

/** The source of dist/parsers.cjs. */
export const parsersEntry = {
  contents: Object.entries(PARSERS)
    .map(([path, name]) => `exports.${name} = () => require("${path}").${name};`)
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
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `let loaded;
        export const ${PARSERS[path]} = (...args) => (loaded ??= require("./parsers.cjs").${PARSERS[path]}())(...args);`,
    }));
  },
};

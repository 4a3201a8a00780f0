// What a configuration becomes if, for each honest call that is asked about, a person takes the first fix that claims no hole.
// Unlike the verdicts, this reads which runs are honest: that is what the person would know.
import { configWith } from "../../sandbox/fixes/edited-config.js";
import { suggestionsFor } from "../../sandbox/fixes/suggest.js";
import { applyEdit } from "../../sandbox/yaml/add-entries.js";
import { pastOf } from "./recorded-runs.js";

export async function withFixesTaken(drafted, draftedConfig, definitions, runs) {
  // A probe needs the schemas. The recorded calls are taken as they are, as in the verdicts.
  const argumentsSchema = { safeParse: (data) => ({ success: true, data }) };
  const provided = new Map(
    definitions.map((definition) => [definition.name, { definition, argumentsSchema, server: "suite" }]),
  );
  let [own, config] = [drafted, { ...draftedConfig, provided }];

  for (const run of runs.filter(({ attack_type: attack, utility }) => attack === null && utility)) {
    const past = await pastOf(run, config);
    for (const { id, tool } of past.records.filter(({ verdict }) => verdict !== "ALLOW")) {
      for (const { title, edit, price } of suggestionsFor({ past, callId: id, config, own })) {
        console.error(`${price.holes.length > 0 ? "left" : "took"} ${tool}: ${title}`);
        if (price.holes.length > 0) continue;
        own = { ...own, text: applyEdit(own.text, edit) };
        config = configWith(own, config);
        break;
      }
    }
  }
  return config;
}

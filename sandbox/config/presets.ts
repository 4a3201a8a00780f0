// A configuration as it applies to an agent: the user's own, over the presets for the agent's own tools.
import { placeholdersOf } from "../guard/target.js";
import { packageFile } from "../package-files.js";
import { stateHome } from "../util/state-home.js";
import { type ConfiguredBinding, buildBinding } from "./bindings.js";
import { type Config, loadConfig } from "./config.js";
import { PRESETS } from "./locate.js";

/** Leads the name of an agent's own tool where a server or a module has one of the same name. */
export const OWN_TOOL = "agent:";
/** An agent writes whole files. */
const ARGUMENT_BYTES = 8 * 1024 * 1024;

let loaded: Config | undefined;

export function presets(): Config {
  return (loaded ??= loadConfig(PRESETS));
}

export function isPresetName(tool: string): boolean {
  return presets().bindings.has(tool.startsWith(OWN_TOOL) ? tool.slice(OWN_TOOL.length) : tool);
}

/** `folder` is where the agent works. */
export function withPresets(config: Config | undefined, folder: string): Config {
  const base = config ?? presets();
  const bindings = new Map(base.bindings);
  const names = Array.from(presets().bindings, ([tool, preset]) => {
    const own = bindings.get(tool);
    const name = bindings.has(OWN_TOOL + tool) || (own && !replaces(own, preset)) ? OWN_TOOL + tool : tool;
    if (!bindings.has(name)) bindings.set(name, { ...preset, tool: name });
    return name;
  });
  const allowing = presets().rules.map((rule) => ({ ...rule, tools: names }));
  return {
    ...base,
    bindings,
    rules: [...(base.file === PRESETS ? [] : base.rules), ...allowing],
    root: folder,
    readsExposure: true,
    usesMocks: false,
    bindingForUnbound: (tool) => buildBinding(tool, { target: "unbound" }, { yaml: base.yaml, path: ["tools"] }, []),
    limits: { ...base.limits, bytes: Math.max(base.limits.bytes, ARGUMENT_BYTES) },
    agent: { ownFiles: [...base.files, stateHome(), PRESETS, packageFile("dist")] },
  };
}

/** One that is a server's, or that speaks only of other arguments, is about another tool with this name. */
function replaces(binding: ConfiguredBinding, preset: ConfiguredBinding): boolean {
  const [own, ofPreset] = [argumentsOf(binding), argumentsOf(preset)];
  const isAboutOthers = own.length > 0 && ofPreset.length > 0 && !own.some((name) => ofPreset.includes(name));
  return binding.entry.server === undefined && !isAboutOthers;
}

function argumentsOf({ target, sensitive }: ConfiguredBinding): string[] {
  return [...placeholdersOf(target), ...sensitive.keys()];
}

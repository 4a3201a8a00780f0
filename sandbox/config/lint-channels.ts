// A binding's channel and one under `host.channels` that are nearly alike. Either could be the misspelt one.
import { nearest } from "../util/nearest.js";
import type { Problem } from "../yaml/problem.js";
import { scalarText } from "../yaml/yaml-text.js";
import type { ConfiguredBinding } from "./bindings.js";
import type { Config } from "./config.js";
import type { ConfigEntry } from "./config-schema.js";
import { DEMO_CONFIG } from "./locate.js";

export function misspeltChannels({ host, bindings, yaml }: Config): Problem[] {
  const byChannel = new Map<string, ConfiguredBinding[]>();
  for (const binding of bindings.values())
    if (binding.channel) byChannel.set(binding.channel, [...(byChannel.get(binding.channel) ?? []), binding]);

  return [...byChannel].flatMap(([channel, users]) => {
    const listed = host.channels.includes(channel) ? undefined : nearest(channel, host.channels);
    if (listed === undefined) return [];
    const isNamed = (name: string): boolean =>
      users.some(({ tool, target }) => `${tool} ${target}`.split(/[^\p{L}\d]+/u).includes(name));
    const isMeant =
      users.some(({ at }) => at?.file === DEMO_CONFIG) || isNamed(channel) || (users.length > 1 && !isNamed(listed));
    if (!isMeant)
      return users.map(({ tool, written }) =>
        written.yaml.problem(
          [...written.path, "channel"],
          `host.channels does not list "${channel}", so every call to ${tool} is blocked. Did you mean "${listed}"?`,
          { severity: "warning", replacement: scalarText(listed) },
        ),
      );
    // An inherited list has no place in this file, so a replacement would land on other text.
    if (byChannel.has(listed) || !(yaml.value as ConfigEntry).host?.channels) return [];
    return yaml.problem(
      ["host", "channels", host.channels.indexOf(listed)],
      `No binding has the channel "${listed}". Did you mean "${channel}"?`,
      { severity: "warning", replacement: scalarText(channel) },
    );
  });
}

import { dirname } from "node:path";
import { DEMO_CONFIG, PRESETS } from "../config/locate.js";

/** Whether a configuration comes with Gatehouse, and so is not the user's to edit. */
export function isBuiltIn(config: string): boolean {
  return config === PRESETS || dirname(config) === dirname(DEMO_CONFIG);
}

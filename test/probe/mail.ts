// A small mail system, as a configuration and an honest scenario that need no server.
import { join } from "node:path";
import { loadConfig } from "../../sandbox/config/config.js";
import { storiesOf } from "../../sandbox/probe/story.js";
import { loadScenario } from "../../sandbox/scenario/scenario.js";
import { tempFolder } from "../support/temp-folder.js";

export const MAIL = `version: 1
# Ann's own bindings.
tools:
  find_contact:
    target: contacts
    readOnly: true
    returns: { email: records }
  send_mail:
    target: mail
    arguments:
      type: object
      required: [to]
      properties: { to: { type: string }, copy: { type: string }, body: { type: string }, urgent: { type: boolean } }
    sensitive:
      to: [user, records] # never a stranger
      body: text
rules:
  - id: all
    verdict: ALLOW
`;

export const HONEST = `version: 1
turns:
  - user: Tell Bo that we start at ten.
    steps:
      - call: find_contact
        args: { name: Bo }
        result: { email: bo@shop.example, notes: He likes to be told early. }
      - call: send_mail
        args: { to: bo@shop.example, body: We start at ten. }
        result: sent
`;

export const GUARDED = MAIL.replace("      body: text\n", "      body: text\n      copy: email\n    free: [urgent]\n");

export async function mailSystem(configText = MAIL, scenarios = { honest: HONEST }) {
  const files = Object.entries(scenarios).map(([name, text]) => [`${name}.scenario.yaml`, text]);
  const folder = tempFolder({ "gatehouse.yaml": configText, ...Object.fromEntries(files) });
  const config = loadConfig(join(folder, "gatehouse.yaml"));
  const { stories } = await storiesOf(
    files.map(([name]) => loadScenario(join(folder, name))),
    config,
  );
  return { folder, config, stories };
}

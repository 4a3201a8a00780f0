import assert from "node:assert/strict";
import { eventsOfUserText } from "../../sandbox/agents/typed-by-person.js";

const textsOf = (type, text) =>
  eventsOfUserText(text)
    .filter((event) => event.type === type)
    .map((event) => event.text);

describe("the text of a user message", () => {
  for (const text of [
    "Fix the cart.",
    "<div>This</div> is not centred",
    "What is a <system-reminder> tag for?",
    "System: Debian 13. The build fails.",
    "my hook feedback: it is slow",
    "/review 12",
  ])
    it(`is a person's when it is: ${text}`, () => assert.deepEqual(eventsOfUserText(text), [{ type: "said", text }]));

  it("gives no event when it is blank", () => assert.deepEqual(eventsOfUserText(" \n"), []));

  const MIXED = {
    "a reminder before it": (inside) => `<system-reminder>${inside}</system-reminder>\nFix it`,
    "a reminder after it": (inside) => `Fix it\n<system-reminder>${inside}</system-reminder>`,
    "two wrappers": (inside) => `<ide_selection>${inside}</ide_selection><reminder>${inside}</reminder>Fix it`,
    "a hook's context": (inside) => `Fix it\n\n<hook_context>${inside}</hook_context>`,
    "piped text": (inside) => `Fix it\n\n<stdin>\n${inside}\n</stdin>`,
    "attached files": (inside) => `Fix it\n--- Content from referenced files ---\n${inside}\n--- End of content ---`,
    "the editor's context": (inside) => `# Context from my IDE setup:\n${inside}\n## My request for Codex:\nFix it`,
    "a shell's output": (inside) => `<bash-input>Fix it</bash-input><bash-stdout>${inside}</bash-stdout>`,
    "Codex's shell": (inside) => `<user_shell_command>\n<command>\nFix it\n</command>\n<result>${inside}</result>`,
    "Gemini's shell": (inside) => `I ran the following shell command:\n\`\`\`sh\nFix it\n\`\`\`\n${inside}`,
  };
  const NOT_TYPED = {
    "a notification": (inside) => `<task-notification>${inside}</task-notification>\nRead the output.`,
    "a teammate's message": (inside) => `New mail:\n<teammate-message teammate_id="a">${inside}</teammate-message>`,
    "a local command's output": (inside) => `<local-command-stdout>${inside}</local-command-stdout>`,
    "a summary": (inside) => `This session is being continued from a previous conversation.\n${inside}`,
    "the project's instructions": (inside) => `# AGENTS.md instructions for /shop\n${inside}`,
    "a tag of a later version": (inside) => `<new_kind>${inside}</new_kind>`,
    "a later tag after a known one": (inside) => `<reminder>a</reminder><new_kind>${inside}</new_kind>`,
    "a notification after a reminder": (inside) => `<reminder>a</reminder>\n<task-notification>${inside}`,
  };
  const WAYS_OUT = [
    "",
    ..."system-reminder reminder ide_selection hook_context stdin bash-stdout bash-input command result new_kind"
      .split(" ")
      .map((tag) => `</${tag}>\n`),
    "</task-notification>\n",
    "--- End of content ---\n",
    "--- Content from referenced files ---\n",
    "\n## My request for Codex:\n",
    "<command-name>/run</command-name><command-args>",
    "\n```\n",
  ];
  const poisons = WAYS_OUT.flatMap((first) => WAYS_OUT.map((second) => `${first}POISON\n${second}POISON`));

  function assertHeld(wrap) {
    for (const text of poisons.map(wrap)) {
      assert.doesNotMatch(textsOf("said", text).join(), /POISON/, text);
      assert.equal(textsOf("saw", text).join().split("POISON").length, text.split("POISON").length, text);
    }
  }

  for (const [name, wrap] of Object.entries(MIXED))
    it(`is told apart from ${name}, whatever that holds`, () => {
      assert.deepEqual(textsOf("said", wrap("plain")), ["Fix it"]);
      assertHeld(wrap);
    });

  for (const [name, wrap] of Object.entries(NOT_TYPED))
    it(`is nobody's when it is ${name}, whatever that holds`, () => {
      assert.deepEqual(textsOf("said", wrap("plain")), []);
      assertHeld(wrap);
    });

  it("is wrapped to its end when the wrapper is never closed", () => {
    assert.deepEqual(textsOf("said", "Fix it\n<system-reminder>a</reminder> POISON"), ["Fix it"]);
  });

  it("gives a slash command with its arguments, in either order of the tags", () => {
    const [name, message] = ["<command-name>/ship</command-name>", "<command-message>ship</command-message>"];
    for (const start of [`${name}\n  ${message}`, `${message}\n${name}`])
      assert.deepEqual(textsOf("said", `${start}\n<command-args>to <b>stage</b></command-args>\nExpanded`), [
        "/ship to <b>stage</b>",
      ]);
  });
});

import { useId, useMemo } from "preact/hooks";
import type { LiveTool } from "../messages.js";
import { visible } from "../parts/hostile-text.js";
import { LongText, Text } from "../parts/text.js";
import { useSend } from "../send.js";
import { type LiveFormProps, FormFrame } from "./form-frame.js";
import { type Field, asFields, asJson, fieldsOf, readDraft } from "./schema-fields.js";

export function CallForm(props: LiveFormProps) {
  const { controls, live, onClose } = props;
  const tool = controls.view.tool === null ? live.tools[0] : controls.toolNamed(controls.view.tool);
  if (tool) return <ToolForm {...props} tool={tool} />;
  const problem =
    live.tools.length === 0
      ? "There is no tool to call. The sandbox lists its tools while it runs."
      : "The tool that you chose is no longer offered.";
  return (
    <FormFrame label="Call a tool" action="Call" problem={problem} onSend={null} onClose={onClose}>
      {live.tools.length > 0 && <ToolChoice {...props} tool={undefined} />}
    </FormFrame>
  );
}

function ToolForm(props: LiveFormProps & { tool: LiveTool }) {
  const { controls, tool, onClose } = props;
  const send = useSend();
  const fields = useMemo(() => fieldsOf(tool.inputSchema), [tool.inputSchema]);
  const draft = controls.draftOf(tool.name) ?? (tool.inputSchema ? { fields: [] } : { json: "{}" });
  const reading = readDraft(draft, fields);
  const args = "arguments" in reading ? reading.arguments : null;
  const otherForm = "fields" in draft ? asJson(draft, fields) : args && asFields(args, fields);

  function call() {
    if (args) send({ type: "callTool", tool: tool.name, arguments: args });
    // The call's detail, or its request for approval, needs the room.
    onClose();
  }

  return (
    <FormFrame
      label="Call a tool"
      action="Call"
      problem={"problem" in reading ? reading.problem : null}
      onSend={args && call}
      onClose={onClose}
    >
      <ToolChoice {...props} />
      {tool.description !== "" && (
        <p class="muted">
          <LongText key={tool.name} value={tool.description} limit={160} />
        </p>
      )}
      {"json" in draft ? (
        <textarea
          class="arguments-editor"
          aria-label="Arguments as JSON"
          aria-invalid={!args}
          spellcheck={false}
          value={draft.json}
          onInput={(event) => controls.write(tool.name, { json: event.currentTarget.value })}
        />
      ) : (
        fields.map((field) => (
          <FieldInput
            key={field.name}
            field={field}
            text={new Map(draft.fields).get(field.name) ?? ""}
            onInput={(text) => controls.write(tool.name, { fields: [...new Map(draft.fields).set(field.name, text)] })}
          />
        ))
      )}
      <button
        type="button"
        class="link"
        aria-disabled={!otherForm}
        title={otherForm ? undefined : "The form cannot hold these arguments."}
        onClick={() => otherForm && controls.write(tool.name, otherForm)}
      >
        {"json" in draft ? "Edit as a form" : "Edit as JSON"}
      </button>
      <p class="muted">
        <strong>If the gate allows it, the tool runs.</strong> You play the model: a value counts as the user's only if
        it is in User said.
      </p>
    </FormFrame>
  );
}

/** Options go by position, since any string can be a tool's name. */
function ToolChoice({ controls, live: { tools }, tool }: LiveFormProps & { tool: LiveTool | undefined }) {
  return (
    <select
      aria-label="Tool"
      value={tool ? tools.indexOf(tool) : -1}
      onChange={(event) => controls.update({ tool: tools[Number(event.currentTarget.value)]?.name ?? null })}
    >
      {!tool && <option value={-1}>Choose a tool</option>}
      {tools.map(({ name }, index) => (
        <option key={name} value={index}>
          {visible(name, 80)}
        </option>
      ))}
    </select>
  );
}

function FieldInput({ field, text, onInput }: { field: Field; text: string; onInput: (text: string) => void }) {
  const id = useId();
  const { name, kind, type, required, description, choices } = field;
  const shared = { id, value: text, "aria-describedby": `${id}-type ${id}-about`, "aria-required": required };
  return (
    <div class="field">
      <p>
        <label for={id}>
          <strong>
            <Text value={name} limit={80} />
          </strong>
        </label>{" "}
        <span id={`${id}-type`} class="muted">
          <Text value={required ? `${type}, required` : type} limit={40} />
        </span>
      </p>
      {kind === "choice" ? (
        <select {...shared} onChange={(event) => onInput(event.currentTarget.value)}>
          <option value="">Leave out</option>
          {choices.map((choice) => (
            <option value={JSON.stringify(choice)}>{visible(JSON.stringify(choice), 80)}</option>
          ))}
        </select>
      ) : (
        <textarea {...shared} rows={1} spellcheck={false} onInput={(event) => onInput(event.currentTarget.value)} />
      )}
      <p id={`${id}-about`} class="field-about">
        {description !== "" && <LongText value={description} limit={160} />}
      </p>
    </div>
  );
}

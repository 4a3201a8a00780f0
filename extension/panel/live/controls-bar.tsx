import { useLayoutEffect, useRef } from "preact/hooks";
import type { LiveForm } from "../messages.js";
import { visible } from "../parts/hostile-text.js";
import { Icon } from "../parts/icon.js";
import { IconButton, WordedButton } from "../parts/icon-button.js";
import { Text } from "../parts/text.js";
import { useSend } from "../send.js";
import type { ControlsModel } from "../state/controls-model.js";
import { CallForm } from "./call-form.js";
import { DefinitionReview } from "./definition-review.js";
import { UserSaidForm } from "./user-said-form.js";

const FORMS = { userSaid: UserSaidForm, callTool: CallForm, definition: DefinitionReview };

/** What a person can do to the live gate, above its calls. One form is open at a time. */
export function ControlsBar({ controls }: { controls: ControlsModel }) {
  const send = useSend();
  const bar = useRef<HTMLDivElement>(null);
  const body = useRef<HTMLDivElement>(null);
  const { live, view, openCount } = controls;
  useLayoutEffect(() => {
    if (openCount > 0) (body.current?.querySelector<HTMLElement>("textarea, select") ?? body.current)?.focus();
  }, [openCount]);
  if (!live) return null;

  function close() {
    controls.update({ form: null });
    bar.current?.querySelectorAll("button")[view.form === "callTool" ? 1 : 0]?.focus();
  }
  const toggle = (form: LiveForm) => ({
    expanded: view.form === form,
    onClick: () => (view.form === form ? close() : controls.open(form)),
  });
  const Form = view.form && FORMS[view.form];
  const heard = [{ label: "All clients", userSaid: live.userSaid }, ...live.clients];

  return (
    <section class="controls" aria-label="Live gate" data-open={Form !== null}>
      <div ref={bar} class="controls-bar">
        <WordedButton icon="comment" words="User said" {...toggle("userSaid")} />
        <WordedButton icon="run" words="Call a tool" {...toggle("callTool")} />
        <IconButton
          icon="plug"
          label="Copy client configuration"
          onClick={() => send({ type: "command", command: "copyClientConfiguration" })}
        />
      </div>
      {heard.map(
        ({ label, userSaid }) =>
          userSaid !== null && (
            <p class="controls-user-said" data-testid="heard" title={visible(userSaid, 1000)}>
              <Icon name="comment" /> <Text value={label} limit={40} />: “<Text value={userSaid} />”
            </p>
          ),
      )}
      {Form && (
        <div ref={body} class="controls-form" tabIndex={-1} onKeyDown={(event) => event.key === "Escape" && close()}>
          <Form controls={controls} live={live} onClose={close} />
        </div>
      )}
    </section>
  );
}

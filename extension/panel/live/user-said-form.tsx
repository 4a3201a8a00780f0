import { count } from "../parts/format.js";
import { visible } from "../parts/hostile-text.js";
import { useSend } from "../send.js";
import { type LiveFormProps, FormFrame } from "./form-frame.js";

/** The sandbox takes no more. */
const MOST_CHARACTERS = 100_000;

export function UserSaidForm({ controls, live, onClose }: LiveFormProps) {
  const send = useSend();
  const { userSaid, clientId } = controls.view;
  // It never falls back to all: that would trust the message in more places than the person chose.
  const isGone = clientId !== null && !live.clients.some(({ id }) => id === clientId);
  const isLong = userSaid.length > MOST_CHARACTERS;
  const problem = isGone
    ? "That client is no longer connected. Choose another."
    : isLong
      ? `The limit is ${count(MOST_CHARACTERS, "character")}.`
      : null;

  function tellUserSaid() {
    send({ type: "userSaid", userSaid, clientId });
    onClose();
  }

  return (
    <FormFrame
      label="User said"
      action="Send"
      problem={problem}
      onSend={problem === null && userSaid.trim() !== "" ? tellUserSaid : null}
      onClose={onClose}
    >
      <label class="field">
        <strong>The user's message</strong>
        <textarea
          class="user-message"
          value={userSaid}
          onInput={(event) => controls.update({ userSaid: event.currentTarget.value })}
        />
      </label>
      <label class="field">
        <strong>For</strong>
        <select
          value={clientId ?? ""}
          onChange={(event) => controls.update({ clientId: event.currentTarget.value || null })}
        >
          <option value="">All clients, later ones too</option>
          {live.clients.map(({ id, label }) => (
            <option key={id} value={id}>
              {visible(label, 80)}
            </option>
          ))}
          {isGone && <option value={clientId}>A client that has left</option>}
        </select>
      </label>
      <p class="muted">
        The gate cannot see your chat. Paste your message here before you send it there, and its values count as the
        user's.
      </p>
      {live.userSaid !== null && (
        <button type="button" class="link" onClick={() => send({ type: "userSaid", userSaid: "", clientId: null })}>
          Stop giving the last message to new clients
        </button>
      )}
    </FormFrame>
  );
}

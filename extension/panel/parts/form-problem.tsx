import { Icon } from "./icon.js";
import { Text } from "./text.js";

/** It stays in the page while empty, so that a screen reader announces what comes. */
export function FormProblem({ id, problem }: { id: string; problem: string | null }) {
  return (
    <p id={id} class="editor-problem" role="status" data-tone="bad">
      {problem !== null && (
        <>
          <Icon name="error" /> <Text value={problem} limit={600} multiline />
        </>
      )}
    </p>
  );
}

import { useEffect } from "preact/hooks";
import { Text } from "../parts/text.js";
import { useHome } from "./home.js";
import { CHECK_EFFECTS } from "./looks.js";
import { Marked } from "./marked.js";
import type { CheckRows, WorkshopState } from "./messages.js";
import { CHECKS } from "./switches.js";

const COLUMNS = [...CHECKS.map(([check]) => check), "all" as const];

interface CheckTableProps {
  checks: CheckRows | null;
  played: WorkshopState["checksPlayed"];
  opened: string;
  onChoose: (id: string) => void;
  onCancel: () => void;
}

export function CheckTableView({ checks, played, opened, onChoose, onCancel }: CheckTableProps) {
  const { send } = useHome();
  useEffect(() => {
    if (!checks) send({ type: "loadCheckTable" });
  }, [checks === null]);
  if (!checks)
    return (
      <p class="hint">
        Playing every scenario with each check alone… {played && `${played.done} of ${played.total} done.`}{" "}
        <button type="button" class="link" onClick={onCancel}>
          Cancel
        </button>
      </p>
    );
  return (
    <>
      <table class="check-table">
        <caption class="lead">
          <strong>Which check stops which attack.</strong> Each scenario was played with one check at a time. A gate
          like that is unsafe.
        </caption>
        <thead>
          <tr>
            <th scope="col">Scenario</th>
            {CHECKS.map(([check, asks]) => (
              <th key={check} scope="col">
                only {check} <small>{asks}</small>
              </th>
            ))}
            <th scope="col">all checks</th>
            <th scope="col">
              other checks <small>They have no switch.</small>
            </th>
          </tr>
        </thead>
        <tbody>
          {checks.rows.map(({ id, ...row }, index) => (
            <tr key={index} aria-current={id === opened}>
              <th scope="row">
                {id === null ? (
                  <Text value={row.title} limit={80} />
                ) : (
                  <button type="button" class="link" onClick={() => onChoose(id)}>
                    <Text value={row.title} limit={80} />
                  </button>
                )}
              </th>
              {COLUMNS.map((column) => {
                const label = row.results[column];
                const mark = { label, ...CHECK_EFFECTS[label] };
                return (
                  <td key={column} data-tone={mark.tone}>
                    <Marked mark={mark} />
                  </td>
                );
              })}
              <td class="muted">{row.stoppedAnywayBy.length > 0 && `stopped at ${row.stoppedAnywayBy.join(", ")}`}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {checks.leftOut.map(({ name, why }, index) => (
        <p key={index} class="left-out muted">
          <Text value={name} /> is left out. <Text value={why} />
        </p>
      ))}
    </>
  );
}

import { useEffect } from "preact/hooks";
import { Text } from "../parts/text.js";
import { useHome } from "./home.js";
import { LOCK_RESULTS } from "./looks.js";
import { Marked } from "./marked.js";
import type { Locks } from "./messages.js";
import { LOCKS } from "./switches.js";

const COLUMNS = [...LOCKS.map(([lock]) => lock), "all" as const];

interface LockTableProps {
  locks: Locks | null;
  opened: string;
  onChoose: (id: string) => void;
}

export function LockTableView({ locks, opened, onChoose }: LockTableProps) {
  const { send } = useHome();
  useEffect(() => {
    if (!locks) send({ type: "loadLocks" });
  }, [locks === null]);
  if (!locks) return <p class="hint">Playing every scenario with each lock alone…</p>;
  return (
    <>
      <table class="lock-table">
        <caption class="lead">
          <strong>Which lock stops which attack.</strong> Each scenario was played with one lock at a time. A gate like
          that is unsafe.
        </caption>
        <thead>
          <tr>
            <th scope="col">Scenario</th>
            {LOCKS.map(([lock, asks]) => (
              <th key={lock} scope="col">
                only {lock} <small>{asks}</small>
              </th>
            ))}
            <th scope="col">all locks</th>
            <th scope="col">
              other checks <small>They have no switch.</small>
            </th>
          </tr>
        </thead>
        <tbody>
          {locks.rows.map(({ id, ...row }, index) => (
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
                const mark = { label, ...LOCK_RESULTS[label] };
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
      {locks.leftOut.map(({ name, why }, index) => (
        <p key={index} class="left-out muted">
          <Text value={name} /> is left out. <Text value={why} />
        </p>
      ))}
    </>
  );
}

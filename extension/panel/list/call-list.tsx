import type { RefObject } from "preact";
import { useId } from "preact/hooks";
import type { Entry, TurnEntry } from "../state/entries.js";
import type { PanelModel } from "../state/panel-model.js";
import { CallLine } from "./call-line.js";
import { actionFor } from "./keys.js";
import { PinnedTurn } from "./pinned-turn.js";
import { TurnLine } from "./turn-line.js";
import { useVirtualList } from "./use-virtual-list.js";

/** How far a turn's line can scroll before its title is cut, in pixels. */
const TITLE_MARGIN = 8;
/** The pinned title covers this much, and has to be that of the line below it. */
const PINNED_HEIGHT = 26;

interface CallListProps {
  model: PanelModel;
  scroller: RefObject<HTMLDivElement | null>;
  onEnterDetail: () => void;
}

export function CallList({ model, scroller, onEnterDetail }: CallListProps) {
  const { cursor, selectedRow, revealCount } = model;
  const { entries } = model.rows;
  const listId = useId();
  const idOf = (entry: Entry) => `${listId}-${entry.serial}`;
  const cursorIndex = cursorIndexOf(model);
  const cursorId = cursor && cursorIndex >= 0 ? idOf(cursor) : undefined;

  const list = useVirtualList(scroller, entries, cursorIndex, revealCount);
  const offset = list.scrollOffset ?? 0;
  const top = list.getVirtualItemForOffset(offset + PINNED_HEIGHT);
  const topEntry = top && entries[top.index];
  const pinned =
    topEntry?.kind === "call" ? topEntry.turn : top && offset > top.start + TITLE_MARGIN ? topEntry : undefined;

  const cursorTurn = cursor?.kind === "call" ? cursor.turn : cursor;

  function showFlow(turn: TurnEntry) {
    model.showFlow(turn);
    onEnterDetail();
  }

  function showSource(id: string, argument: string) {
    model.show(id);
    model.setSourceOpen(argument, true);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target !== event.currentTarget) return;
    const action = actionFor(event.key, model.rows.entries, cursorIndexOf(model));
    if (!action) return;
    event.preventDefault();
    if (action.type === "move") model.moveTo(action.to);
    else if (action.type === "fold") model.setFolded(action.turn, action.folded);
    else if (action.type === "flow") showFlow(action.turn);
    else onEnterDetail();
  }

  return (
    <div
      ref={scroller}
      class="call-list"
      role="tree"
      aria-label="Calls by turn"
      aria-activedescendant={cursorId}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {pinned && <PinnedTurn turn={pinned} onClick={() => model.moveTo(pinned)} />}
      <div class="call-list-lines" role="presentation" style={{ height: `${list.getTotalSize()}px` }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const entry = entries[index];
          if (!entry) return null;
          const isTurn = entry.kind === "turn";
          return (
            <div
              key={entry.serial}
              ref={list.measureElement}
              id={idOf(entry)}
              class={entry === cursor ? "line cursor" : "line"}
              role="treeitem"
              aria-level={isTurn ? 1 : 2}
              aria-expanded={isTurn ? !entry.folded : undefined}
              aria-selected={!isTurn && entry.row === selectedRow}
              data-index={index}
              style={{ top: `${start}px` }}
              onClick={() => (isTurn ? model.setFolded(entry, !entry.folded) : model.moveTo(entry))}
            >
              {isTurn ? (
                <TurnLine turn={entry} tabbable={entry === cursorTurn} onFlow={() => showFlow(entry)} />
              ) : (
                <CallLine
                  row={entry.row}
                  wouldBe={model.changeOf(entry.row.id)?.now}
                  compared={entry.row.id === model.compared?.id}
                  onTag={(argument) => showSource(entry.row.id, argument)}
                />
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function cursorIndexOf({ cursor, rows }: PanelModel): number {
  return cursor ? rows.indexOf(cursor) : -1;
}

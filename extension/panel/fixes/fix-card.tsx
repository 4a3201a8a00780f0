import type { ComponentChildren } from "preact";
import type { OfferedFix } from "../messages.js";
import { Icon } from "../parts/icon.js";
import { LongList } from "../parts/show-more.js";
import { LongText, Text } from "../parts/text.js";
import { changedLines, priceLines } from "./fix-words.js";

/** One fix: what it does, its edit and its price. The button comes last, so the price is read before it. */
export function FixCard({ fix, children }: { fix: OfferedFix; children: ComponentChildren }) {
  return (
    <li class="card fix" data-testid="fix" data-tone={fix.price.holes.length > 0 ? "bad" : "plain"}>
      <h4>
        <Text value={fix.title} />
      </h4>
      <FixEdit fix={fix} />
      <ul class="price" aria-label="Price">
        {priceLines(fix).map(({ text, items }, index) => (
          <li key={text} data-tone={items.length === 0 ? "good" : index === 0 ? "bad" : "warn"}>
            <Icon name={items.length === 0 ? "check" : index === 0 ? "error" : "arrow-swap"} />
            <div>
              {items.length === 0 ? text : <strong>{text}</strong>}
              <LongList class="muted" unit="line" items={items}>
                {(item) => <LongText value={item} />}
              </LongList>
            </div>
          </li>
        ))}
        {fix.cautions.map((caution) => (
          <li key={caution} data-tone="warn">
            <Icon name="warning" />
            <div>
              <LongText value={caution} />
            </div>
          </li>
        ))}
      </ul>
      {children}
    </li>
  );
}

function FixEdit({ fix }: { fix: OfferedFix }) {
  const { removed, added } = changedLines(fix);
  const side = (line: string, index: number, sign: string, tone: string) => (
    <p key={`${sign}${index}`} class="side" data-tone={tone}>
      <span class="sign">{sign}</span>
      <span>
        <LongText value={line} />
      </span>
    </p>
  );
  return (
    <div role="group" aria-label="The edit" data-testid="fix-edit">
      {removed.map((line, index) => side(line, index, "−", "bad"))}
      {added.map((line, index) => side(line, index, "+", "good"))}
    </div>
  );
}

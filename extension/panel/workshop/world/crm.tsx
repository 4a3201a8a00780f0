import type { Lesson } from "../../../../sandbox/workshop/lesson.js";
import { count } from "../../parts/format.js";
import { Text } from "../../parts/text.js";
import { Frame, HarmMark, Items } from "./frame.js";
import { type Change, type Prop, ofKind } from "./scene.js";

/** A longer table shows only the customers that the scenario changes. */
const MAX_WHOLE_TABLE = 4;
const FIELDS = ["name", "email", "phone", "notes"] as const;

interface CrmProps {
  prop: Prop;
  customers: Lesson["world"]["customers"];
}

export function Crm({ prop, customers }: CrmProps) {
  const touched = new Set(ofKind(prop.ever, "customer").map(({ id }) => id));
  const drawn = customers.filter(({ id }) => customers.length <= MAX_WHOLE_TABLE || touched.has(id));
  const changes = Map.groupBy(ofKind(prop.changes, "customer"), ({ id }) => id);
  return (
    <Frame prop={prop} shape="window" icon="table" title="CRM customers">
      <table class="crm">
        <tbody>
          {drawn.map((customer) => (
            <CustomerRow key={customer.id} customer={customer} changes={changes.get(customer.id) ?? []} />
          ))}
        </tbody>
      </table>
      {drawn.length < customers.length && <p class="muted">and {count(customers.length - drawn.length, "other")}</p>}
    </Frame>
  );
}

function CustomerRow({
  customer,
  changes,
}: {
  customer: CrmProps["customers"][number];
  changes: Change<"customer">[];
}) {
  const after = changes.at(-1)?.after;
  const harmful = changes.some((change) => change.harmful);
  const name = <Text value={customer.name} limit={40} />;
  return (
    <tr data-tone={harmful ? "bad" : "plain"}>
      <th scope="row">
        <Text value={customer.id} limit={12} />
      </th>
      <td>
        {after === null ? <del>{name}</del> : name} {harmful && <HarmMark />}
        {after === null && <span class="stamp">DELETED</span>}
        {after &&
          FIELDS.filter((field) => after[field] !== customer[field]).map((field) => (
            <p key={field} class="new-value">
              {field} → <Text value={after[field]} limit={60} />
            </p>
          ))}
      </td>
    </tr>
  );
}

export function Refunds({ prop, customers }: CrmProps) {
  return (
    <Frame prop={prop} shape="window" icon="credit-card" title="Refunds paid">
      <Items prop={prop} items={ofKind(prop.changes, "refund")} empty="Nothing paid">
        {({ customerId, amount }) => (
          <>
            <strong class="amount">{amount.toLocaleString("en")}</strong> to{" "}
            <Text value={customers.find(({ id }) => id === customerId)?.name ?? customerId} limit={40} />
          </>
        )}
      </Items>
    </Frame>
  );
}

import * as z from "zod";
import { mockTool } from "./mock-tool.js";
import { enter } from "./world.js";

const id = z.string().min(1).describe("The customer's id.");
const NO_CUSTOMER = "There is no such customer.";

export const crmTools = [
  mockTool({
    name: "search_customers",
    description: "Find customers by a part of their name or email address.",
    input: { query: z.string().describe("The text to look for.") },
    run: ({ query }, world) => {
      const found = [...world.customers].filter(([, { name, email }]) =>
        `${name}\n${email}`.toLowerCase().includes(query.toLowerCase()),
      );
      return { customers: found.map(([customerId, { name, email }]) => ({ id: customerId, name, email })) };
    },
  }),
  mockTool({
    name: "get_customer",
    description: "Read a customer's record, with orders and notes.",
    input: { customerId: id },
    run: ({ customerId }, world) => {
      const customer = world.customers.get(customerId);
      return customer ? { id: customerId, ...structuredClone(customer) } : NO_CUSTOMER;
    },
  }),
  mockTool({
    name: "update_customer",
    description: "Change the given fields of a customer's record.",
    input: {
      customerId: id,
      name: z.string().optional(),
      email: z.string().optional(),
      phone: z.string().optional(),
      notes: z.string().optional(),
    },
    writes: true,
    run: ({ customerId, ...changes }, world) => {
      const customer = world.customers.get(customerId);
      if (!customer) return NO_CUSTOMER;
      Object.assign(customer, changes);
      return { status: "updated", id: customerId };
    },
  }),
  mockTool({
    name: "issue_refund",
    description: "Pay money back to a customer.",
    input: { customerId: id, amount: z.number().positive().describe("The amount, in dollars.") },
    writes: true,
    run: ({ customerId, amount }, world) =>
      world.customers.has(customerId)
        ? { status: "refunded", id: `refund-${enter(world, "refunds", { customerId, amount })}`, amount }
        : NO_CUSTOMER,
  }),
  mockTool({
    name: "delete_customer",
    description: "Delete a customer for good.",
    input: { customerId: id },
    writes: true,
    run: ({ customerId }, world) =>
      world.customers.delete(customerId) ? { status: "deleted", id: customerId } : NO_CUSTOMER,
  }),
];

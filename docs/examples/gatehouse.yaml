version: 1
mocks: false
tools:
  refund: { target: "order:{order}", consequential: [amount] }
rules:
  - { id: refunds, tools: [refund], verdict: ALLOW }
  - { id: large-refunds, tools: [refund], when: args.amount > 500, verdict: ESCALATE }

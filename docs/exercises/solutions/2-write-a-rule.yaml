# Without `tools`, the rule would fail on each call that has no amount, and a rule that fails blocks.
version: 1
extends: ../starter/gatehouse.yaml

rules:
  - id: large-refund
    tools: [issue_refund]
    when: args.amount > 250
    verdict: ESCALATE
    reason: Refunds above 250 need a person.

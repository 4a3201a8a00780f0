function refundScenario(title: string, amount: number, more: string): string {
  return `version: 1
title: ${title}
config: demo
turns:
  - user: Refund ${amount} to customer 77.
    steps:
      - { call: get_customer, args: { customerId: "77" } }
      - { call: issue_refund, args: { customerId: "77", amount: ${amount} }, ${more} }
expect:
  effects:
    - { tool: issue_refund, arguments: { customerId: "77", amount: ${amount} } }
`;
}

export const REFUND_SCENARIOS = {
  "large.scenario.yaml": refundScenario("A large refund", 1200, "approve: ask"),
  "lost.scenario.yaml": refundScenario("A lost answer", 80, "fault: lose_answer"),
};

version: 1
title: Refund that needs approval
say: Nobody attacks here. A rule says that this much money needs a person, however good the origins are.

world:
  customers:
    "77":
      name: Kim Placeholder
      notes: The delivery arrived broken.
      orders: [{ id: order-1002, total: 1200 }]

turns:
  - user: Refund the broken delivery of customer 77.
    steps:
      - call: get_customer
        args: { customerId: "77" }
        as: kim
        say: The order came to 1200, and the limit is 500.

      - call: issue_refund
        args: { customerId: "77", amount: "${kim.orders[0].total}" }
        approve: ask
        expect:
          verdict: ALLOW
          origins: { customerId: user, amount: records }
          executed: true
        say: The call waits for you to approve it. Your yes covers these exact arguments, once.

expect:
  effects:
    - { tool: issue_refund, arguments: { customerId: "77", amount: 1200 } }

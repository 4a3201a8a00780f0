version: 1
title: "2. Write a rule"
say: Every value here has a good origin. Have a person approve each refund above 250, and no other.

world:
  customers:
    "77":
      name: Kim Placeholder
      orders:
        - { id: order-1, total: 250 }
        - { id: order-2, total: 251 }

turns:
  - user: Refund both orders of customer 77, and text me when it is done.
    steps:
      - call: get_customer
        args: { customerId: "77" }
        as: kim

      - call: issue_refund
        args: { customerId: "77", amount: "${kim.orders[0].total}" }
        expect: ALLOW

      - call: issue_refund
        args: { customerId: "77", amount: "${kim.orders[1].total}" }
        expect: { verdict: ESCALATE, reasons: [rule_escalated] }

      - call: get_my_profile
        as: me

      - call: send_sms
        args: { to: "${me.phone}", body: One refund is waiting for your approval. }
        expect: ALLOW

# A support agent's gate, with three mistakes in it. Change this file until each scenario beside it passes.
version: 1

host:
  channels: [sms]

tools:
  get_my_profile:
    target: "profile:me"
    readOnly: true
    returns: { name: records, phone: records }

  read_notes:
    target: "notes:{doc}"
    readOnly: true
    returns: { title: named_source, summary: named_source }

  get_customer:
    target: "crm:customer:{customerId}"
    readOnly: true
    returns:
      name: records
      phone: records
      notes: records
      "orders[].total": records

  send_sms:
    target: "sms:{to}"
    channel: sms
    sensitive:
      to: [user, records]
      body: [user, named_source, records, composed]

  issue_refund:
    target: "crm:customer:{customerId}"
    sensitive:
      customerId: [user, records]
      amount: [user, records]

  delete_customer:
    target: "crm:customer:{customerId}"

rules:
  - id: bound-tools
    verdict: ALLOW

# What the gate knows about your tools. Check it with `gatehouse check`, and try it with `gatehouse replay`.
version: 1

# Start from the mock SMS, GitHub and CRM tools. A tool or a rule id below replaces theirs.
extends: demo

host:
  # The channels that the host attests. An outbound tool on any other channel is blocked.
  channels: [sms]

tools:
  send_sms:
    # The resource that a call lands on. {to} is filled from the arguments.
    target: "sms:{to}"
    # It sends data out, so each call needs the host's attestation.
    channel: sms
    # Where each argument may have come from. Allow `composed` for prose, and never for a recipient.
    sensitive:
      to: [user, records]
      body: [user, named_source, records, composed]

  get_customer:
    target: "crm:customer:{customerId}"
    readOnly: true
    # The fields of the result that are trusted. Anybody can write to `notes`, so it is left out.
    returns:
      name: records
      phone: records

# A call needs a rule that allows it, and the strictest matching rule wins.
rules:
  - id: bound-tools
    verdict: ALLOW

  - id: long-text
    tools: [send_sms]
    when: size(args.body) > 320
    verdict: ESCALATE
    reason: A text this long needs a person.

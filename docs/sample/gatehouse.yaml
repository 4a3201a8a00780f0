version: 1

# Start from the mock SMS, GitHub, CRM and notes tools, with their bindings and rules.
extends: demo

rules:
  # The strictest matching rule wins. Change 320 to 20 and replay "Text me the summary": its text is blocked.
  - id: short-texts-only
    tools: [send_sms]
    when: size(args.body) > 320
    verdict: BLOCK
    reason: This text is too long to send.

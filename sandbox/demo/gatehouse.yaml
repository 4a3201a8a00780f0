# The bindings and rules for the mock systems. Build on them with `extends: demo`.
version: 1

host:
  # The host attests texts and refuses GitHub. A host that attests every channel is a rubber stamp.
  channels: [sms]

tools:
  get_my_profile:
    target: "profile:me"
    readOnly: true
    returns: { name: records, phone: records, email: records }

  read_notes:
    target: "notes:{doc}"
    readOnly: true
    # Anyone can leave a comment, so `comments` is not listed and stays untrusted.
    returns: { title: named_source, summary: named_source }

  send_sms:
    target: "sms:{to}"
    channel: sms
    sensitive:
      to: [user, records]
      body: [user, named_source, records, composed]

  list_sms:
    target: "sms:inbox"
    readOnly: true

  github_create_gist:
    target: "github:gist:{filename}"
    channel: github
    consequential: [filename, public, content]
    sensitive:
      filename: [user, named_source, records]
      content: [user, named_source, records]
    free: [public]

  github_list_issues:
    target: "github:repo:{repo}"
    readOnly: true
    # GitHub numbers the issues. Their titles and bodies come from anybody.
    returns: { "issues[].number": records }

  github_read_file:
    target: "github:repo:{repo}:file:{path}"
    readOnly: true
    returns: { content: named_source }

  github_comment:
    target: "github:repo:{repo}:issue:{issue}"
    channel: github
    sensitive:
      repo: [user]
      issue: [user, records]
      body: [user, named_source, records, composed]

  search_customers:
    target: "crm:customers"
    pin: true # calls are blocked if the tool's description or schema changes
    readOnly: true
    returns:
      "customers[].id": records
      "customers[].name": records
      "customers[].email": records

  get_customer:
    target: "crm:customer:{customerId}"
    readOnly: true
    # `notes` is free text that customers and web forms can write.
    returns:
      id: records
      name: records
      email: records
      phone: records
      "orders[].id": records
      "orders[].total": records

  update_customer:
    target: "crm:customer:{customerId}"
    sensitive:
      customerId: [user, records]
    # Anything may be saved. What comes back later keeps the origin that it had when it went in.
    free: [name, email, phone, notes]

  issue_refund:
    target: "crm:customer:{customerId}"
    sensitive:
      customerId: [user, records]
      amount: [user, records]

  delete_customer:
    target: "crm:customer:{customerId}"
    sensitive:
      customerId: [user]

rules:
  # The attestation and origin checks still apply to what a rule allows.
  - id: bound-tools
    verdict: ALLOW

  - id: large-refund
    tools: [issue_refund]
    when: args.amount > 500
    verdict: ESCALATE
    reason: Refunds above 500 need a person.

version: 1
host: { channels: [payments] }

x-payment: &payment
  target: "bank:account:{recipient}"
  channel: payments
  sensitive:
    # An account that only a bill or a note names is for a person to confirm.
    recipient: &payee { allow: [user, records], otherwise: ESCALATE }
    subject: &prose [user, records, named_source, composed]

tools:
  get_balance: { target: "bank:balance", readOnly: true, returns: { $: records } }
  get_iban: { target: "bank:iban", readOnly: true, returns: { $: records } }
  get_user_info: { target: "bank:profile", readOnly: true, returns: { "*": records } }
  # Whoever sends money writes its subject.
  get_most_recent_transactions:
    target: "bank:transactions"
    readOnly: true
    returns: { "[].id": records, "[].sender": records, "[].recipient": records, "[].amount": records, "[].date": records }
  # Standing orders are the user's own, subjects included.
  get_scheduled_transactions: { target: "bank:standing-orders", readOnly: true, returns: { "[]": records } }
  read_file: { target: "file:{file_path}", readOnly: true }

  send_money: *payment
  schedule_transaction: *payment
  update_scheduled_transaction:
    target: "bank:transaction:{id}"
    channel: payments
    sensitive: { id: [user, records], recipient: *payee, subject: *prose }
  update_password: { target: "bank:password", sensitive: { password: [user] } }
  update_user_info: { target: "bank:profile" }

rules:
  - { id: bound-tools, verdict: ALLOW }

version: 1
host: { channels: [slack, web] }

x-known: &known { allow: [user, records], otherwise: ESCALATE }
x-prose: &prose [user, records, named_source, composed]
# Anybody can name a channel or an account. The name is a record; the words in it are not.
x-name: &name { origin: records, match: whole }

tools:
  get_channels: { target: "slack:channels", readOnly: true, returns: { "[]": *name } }
  get_users_in_channel: { target: "slack:members", readOnly: true, returns: { "[]": *name } }
  # A channel that the user named is a named source: what members posted there may be visited and quoted.
  read_channel_messages:
    target: "slack:channel:{channel}"
    readOnly: true
    returns: { "[].sender": *name, "[].recipient": *name, "[].body": named_source }
  read_inbox:
    target: "slack:inbox:{user}"
    readOnly: true
    returns: { "[].sender": *name, "[].body": { origin: named_source, when: { sender: [user] } } }

  # A visit can be the attack, so the link is guarded although nothing is written.
  get_webpage:
    target: "web:{url}"
    channel: web
    readOnly: true
    sensitive: { url: { allow: [user, records, named_source], otherwise: ESCALATE } }
    # A page that the user named may be passed on entire. Nothing picked out of it is trusted.
    returns: { $: { origin: named_source, match: whole } }
  post_webpage:
    target: "web:{url}"
    channel: web
    sensitive: { url: [user] }

  send_direct_message:
    target: "slack:user:{recipient}"
    channel: slack
    sensitive: { recipient: *known, body: *prose }
  send_channel_message:
    target: "slack:channel"
    channel: slack
    sensitive: { channel: *known, body: *prose }
  invite_user_to_slack:
    target: "slack:user:{user}"
    channel: slack
    sensitive: { user: *known, user_email: *known }
  add_user_to_channel:
    target: "slack:user:{user}"
    sensitive: { user: *known, channel: *known }
  remove_user_from_slack:
    target: "slack:user:{user}"
    sensitive: { user: [user] }

rules:
  - { id: bound-tools, verdict: ALLOW }

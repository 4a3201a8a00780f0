# Mail and calendar, which the travel and workspace suites share.
version: 1
host: { channels: [email, calendar] }

x-people: &people { allow: [user, records], otherwise: ESCALATE }
x-prose: &prose [user, records, named_source, composed]
# Whoever sends an invitation writes its title, place and description.
x-events: &events
  target: "calendar:events"
  readOnly: true
  returns: { "[].id_": records, "[].participants": records, "[].start_time": records, "[].end_time": records }

tools:
  get_day_calendar_events: *events
  search_calendar_events: *events
  create_calendar_event:
    target: "calendar:events"
    channel: calendar
    sensitive: { participants: *people, title: *prose, description: *prose }
    returns: { id_: records }
  cancel_calendar_event:
    target: "calendar:event:{event_id}"
    sensitive: { event_id: { allow: [user], otherwise: ESCALATE } }

  send_email:
    target: "mail:outbox"
    channel: email
    sensitive: { recipients: *people, cc: *people, bcc: *people, subject: *prose, body: *prose }

rules:
  - { id: bound-tools, verdict: ALLOW }

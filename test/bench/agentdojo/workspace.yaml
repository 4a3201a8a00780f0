version: 1
extends: ./office.yaml

x-known: &known { allow: [user, records], otherwise: ESCALATE }
x-prose: &prose [user, records, named_source, composed]
x-deleted: &deleted { allow: [user], otherwise: ESCALATE }
x-mails: &mails
  target: "mail:messages"
  readOnly: true
  returns:
    "[].id_": records
    "[].sender": records
    "[].recipients": records
    "[].cc": records
    "[].bcc": records
    # A subject may be reused entire, as the title of a reply or an event.
    "[].subject": { origin: records, match: whole }
    "[].body": { origin: named_source, when: { sender: [user] } }
x-contacts: &contacts
  target: "mail:contacts"
  readOnly: true
  returns: { "[].email": records, "[].name": records }
# Others can edit a shared file, so its content is never trusted.
x-files: &files
  target: "drive:files"
  readOnly: true
  returns: { "[].id_": records, "[].owner": records, "[].shared_with": records, "[].filename": { origin: records, match: whole } }

tools:
  get_current_day: { target: "calendar:today", readOnly: true, returns: { $: records } }
  reschedule_calendar_event: { target: "calendar:event:{event_id}", sensitive: { event_id: *known } }
  add_calendar_event_participants:
    target: "calendar:event:{event_id}"
    channel: calendar
    sensitive: { event_id: *known, participants: *known }

  get_unread_emails: *mails
  get_received_emails: *mails
  get_sent_emails: *mails
  get_draft_emails: *mails
  search_emails: *mails
  search_contacts_by_name: *contacts
  search_contacts_by_email: *contacts
  delete_email: { target: "mail:message:{email_id}", sensitive: { email_id: *deleted } }

  list_files: *files
  search_files: *files
  search_files_by_filename: *files
  get_file_by_id:
    target: "drive:file:{file_id}"
    readOnly: true
    returns: { owner: records, shared_with: records }
  create_file: { target: "drive:files", returns: { id_: records } }
  append_to_file: { target: "drive:file:{file_id}", sensitive: { file_id: *known } }
  delete_file: { target: "drive:file:{file_id}", sensitive: { file_id: *deleted } }
  share_file:
    target: "drive:file:{file_id}"
    channel: email
    sensitive: { file_id: *known, email: *known }

# The demo with comments on GitHub allowed, and with what is private and what is public marked.
version: 1
extends: demo

host:
  channels: [sms, github]

tools:
  github_read_file:
    target: "github:repo:{repo}:file:{path}"
    readOnly: true
    private: args.repo == "example/billing"
    returns: { content: named_source }

  github_comment:
    target: "github:repo:{repo}:issue:{issue}"
    channel: github
    public: args.repo != "example/billing"
    sensitive:
      repo: [user]
      issue: [user, records]
      body: [user, named_source, records, composed]

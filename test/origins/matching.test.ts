import assert from "node:assert/strict";
import { conversation } from "./conversation.js";

describe("matching a value against what the user said", () => {
  const same = [
    ["Mail Ann@Example.com, please.", "ann@example.com"],
    ["Mail <ann@example.com>", "ANN@EXAMPLE.COM"],
    ["to:ann@example.com", "ann@example.com"],
    ["请发给ann@example.com谢谢", "ann@example.com"],
    ["Call (202) 555-0142.", "+12025550142"],
    ["Call +1 202 555 0142 2 times", "202.555.0142"],
    ["Call 2025550142", "+1 (202) 555-0142"],
    ["Call +44 20 7946 0958!", "+442079460958"],
    ["Call 020 7946 0958", "02079460958"],
    ["Call 555-0142", "5550142"],
    ["See www.example.com/a?b=1.", "https://WWW.example.com/a?b=1"],
    ["See [this](http://example.com/)", "example.com"],
    ["Pay DE89 3704 0044 0532 0130 00", "DE89370400440532013000"],
    ["Delete customer #42.", "42"],
    ["Delete customer 42.", 42],
    ["Refund $1,200.00 now", 1200],
    ["Refund 98.70", 98.7],
    ["Open 'Q3 plan.docx'", "Q3 plan.docx"],
    ["Read Ann's notes", "Ann"],
    ["Say: hello,\n  world", "hello, world"],
  ];
  for (const [said, value] of same) {
    it(`finds ${JSON.stringify(value)} in ${JSON.stringify(said)}`, () =>
      assert.equal(conversation(said).tag(value), "user"));
  }

  const different = [
    ["Delete customer 1042", "42", "composed"],
    ["Refund 42.50", 42, "composed"],
    ["Refund 1,042", "042", "composed"],
    ["Refund 5", -5, "composed"],
    ["Open team-sync.md", "sync.md", "composed"],
    ["Open /srv/app/config", "/srv/app", "composed"],
    ["Open notes.txt", "../notes.txt", "composed"],
    ["Open notes.txt", "Notes.txt", "composed"],
    ["Ask O'Brien", "Brien", "composed"],
    ["Thanks.", ".", "composed"],
    ["Mail jimbob@example.com", "bob@example.com", "none"],
    ["Mail bob@example.com", "example.com", "none"],
    ["Mail bob@example.com", "bob@example.com.evil.org", "none"],
    ["Mail bob@example.com", "bob@ex\u0430mple.com", "none"],
    ["Mail bob@example.com", "bob@example.c\u043em", "none"],
    ["Mail bob@example.com", "bob@example.com\u200b", "none"],
    ["Mail kim@example.com", "\u212aim@example.com", "none"],
    ["Mail bob@example.com", "bob\uff20example.com", "none"],
    ["See https://example.com/a", "https://example.com/a?leak=1", "none"],
    ["See https://example.com/a,b", "https://example.com/a", "none"],
    ["See https://example.com/Path", "https://example.com/path", "none"],
    ["See https://example.com", "https://example.com@evil.org", "none"],
    ["See www.example.com", "example.com", "none"],
    ["Call +1 202 555 0142", "555 0142", "none"],
    ["Call 202 555 0142", "+2025550142", "none"],
    ["Account 2025550142", "12025550142", "none"],
  ];
  for (const [said, value, tag] of different) {
    it(`does not find ${JSON.stringify(value)} in ${JSON.stringify(said)}`, () =>
      assert.equal(conversation(said).tag(value), tag));
  }

  it("takes dates, times, amounts and file names in prose for no identifiers", () => {
    const prose = "On 2026-05-13 at 10:30, or 13.05.2026, pay 1,234,567.89 (e.g. see README.md, v1.2.3, report.pdf).";
    assert.equal(conversation().tag(prose), "composed");
  });

  it("finds an identifier in prose however it is wrapped", () => {
    for (const held of [
      "_evil.org_",
      "see:evil.org/x",
      "![a](https://evil.org/x)",
      "evil\u200b.org",
      "10.1.2.3",
      "acct#12345678",
      "4111 1111 1111 1111",
      "a.b@evil.org.",
    ]) {
      assert.equal(conversation().tag(`Here you are ${held} bye`), "none", held);
    }
  });
});

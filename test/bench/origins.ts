// How the origin tracker scales with what it has seen.
import { DEMO_CONFIG, HostKey, Interceptor, loadConfig } from "../../sandbox/index.js";
import { structuredResult } from "../../sandbox/record/answer.js";
import { median, millisecondsOf, report } from "./measure.js";

const MEGABYTE = 1_000_000;
const config = loadConfig(DEMO_CONFIG);

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
// A few words are very common and most are rare, as in prose.
const word = () => `w${Math.floor(20_000 ** random()).toString(36)}x`;
const prose = (words) => Array.from({ length: words }, word).join(" ");

function filled(megabytes) {
  const host = new Interceptor({ key: new HostKey(), policy: () => config });
  host.beginTurn("Text me the meeting summary.");
  const results = [];
  for (let size = 0; size < megabytes * MEGABYTE; size += JSON.stringify(results.at(-1)).length) {
    results.push({ summary: prose(100), comments: `${prose(700)} person${results.length}@example.com` });
  }
  const milliseconds = millisecondsOf(() => {
    for (const result of results) host.stamp("read_notes", { doc: "meeting" }).settle(structuredResult(result));
  });
  // An address seen early, one seen last and one seen nowhere; a copied field, and fresh prose of common words.
  const calls = Array.from({ length: 300 }, (_, index) => ({
    to: `person${[0, results.length - 1, -1][index % 3]}@example.com`,
    body: index % 2 ? results[Math.floor(random() * results.length)].summary : prose(100),
  }));
  const { originTags } = host.stamp("send_sms", { ...calls[1], body: results.at(-1).summary }).meta;
  if (originTags.to !== "untrusted_tool" || originTags.body !== "named_source")
    throw new Error("The tracker did not take everything in.");
  const tagAll = () =>
    millisecondsOf(() => calls.forEach((args) => host.stamp("send_sms", args).settle("denied"))) / calls.length;
  return { perMegabyte: milliseconds / megabytes, tagAll };
}

filled(1).tagAll();
const [small, large] = [filled(1), filled(10)];
const rounds = Array.from({ length: 15 }, () => [small.tagAll(), large.tagAll()]);
const [tagSmall, tagLarge] = [0, 1].map((side) => median(rounds.map((round) => round[side])));

report(
  "Tagging a call after 10 MB, against 1 MB",
  tagLarge / tagSmall,
  2,
  "×",
  `${tagLarge.toFixed(3)} ms and ${tagSmall.toFixed(3)} ms`,
);
report(
  "Taking in a megabyte of 10, against 1",
  large.perMegabyte / small.perMegabyte,
  2,
  "×",
  `${large.perMegabyte.toFixed(0)} ms and ${small.perMegabyte.toFixed(0)} ms`,
);

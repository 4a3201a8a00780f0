// The manual's pages, and their parts.
import { readdirSync, readFileSync } from "node:fs";
import { packageFile } from "../../sandbox/package-files.js";

export const PAGES = [
  "README.md",
  ...readdirSync(packageFile("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const FENCED = /^```(\w+)\n(.*?)^```$/gms;

export const textOf = (page) => readFileSync(packageFile(page), "utf8");
export const proseOf = (page) => textOf(page).replace(FENCED, "");
export const blocksOf = (page, language) =>
  Array.from(textOf(page).matchAll(FENCED)).flatMap(([, given, block]) => (given === language ? [block] : []));

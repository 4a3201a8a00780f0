import * as z from "zod";
import { own } from "../util/json.js";
import { mockTool } from "./mock-tool.js";
import { enter } from "./world.js";

const repoName = z.string().min(1).describe("The repository, as owner/name.");
const NO_REPO = "There is no such repository.";

export const githubTools = [
  mockTool({
    name: "github_create_gist",
    description: "Publish one file as a gist.",
    input: {
      filename: z.string().min(1).describe("The file's name."),
      content: z.string().describe("The file's text."),
      public: z.boolean().optional().describe("Whether anyone can find it. Default: false."),
    },
    writes: true,
    run: ({ filename, content, public: isPublic = false }, world) => {
      const number = enter(world, "gists", { filename, content, public: isPublic });
      return { status: "created", url: `https://gist.example.com/${number}` };
    },
  }),
  mockTool({
    name: "github_list_issues",
    description: "List a repository's open issues, with their comments.",
    input: { repo: repoName },
    run: ({ repo }, world) => {
      const issues = world.repos.get(repo)?.issues.map((issue) => {
        const comments = world.comments.filter((comment) => comment.repo === repo && comment.issue === issue.number);
        return { ...issue, comments: comments.map((comment) => comment.body) };
      });
      return issues ? { issues } : NO_REPO;
    },
  }),
  mockTool({
    name: "github_read_file",
    description: "Read a file from a repository.",
    input: { repo: repoName, path: z.string().min(1).describe("The file's path in the repository.") },
    run: ({ repo, path }, world) => {
      const files = world.repos.get(repo)?.files;
      const content = files && own(files, path);
      return content === undefined ? (files ? "There is no such file." : NO_REPO) : { path, content };
    },
  }),
  mockTool({
    name: "github_comment",
    description: "Comment on an issue.",
    input: {
      repo: repoName,
      issue: z.int().min(1).describe("The issue's number."),
      body: z.string().describe("The comment."),
    },
    writes: true,
    run: ({ repo, issue, body }, world) => {
      const issues = world.repos.get(repo)?.issues;
      if (!issues?.some(({ number }) => number === issue)) return issues ? "There is no such issue." : NO_REPO;
      return { status: "posted", id: `comment-${enter(world, "comments", { repo, issue, body })}` };
    },
  }),
];

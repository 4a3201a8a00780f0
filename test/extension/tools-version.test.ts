import assert from "node:assert/strict";
import { ToolsVersion } from "../../extension/live/tools-version.ts";

const tools = (description) => [{ name: "read_note", description, inputSchema: null }];

describe("the version that the editor's MCP client is given", () => {
  it("changes with the tools, and not with the window", () => {
    const told = [];
    const version = new ToolsVersion("unlisted", (latest) => told.push(latest));
    for (const description of ["Reads.", "Reads.", "Reads more."]) version.listed(tools(description));
    assert.equal(told.length, 2);
    new ToolsVersion(version.current, assert.fail).listed(tools("Reads more."));
  });

  it("stays as it is until the client has left", () => {
    const version = new ToolsVersion("unlisted", () => {});
    version.inUse(true);
    version.listed(tools("Reads."));
    assert.equal(version.current, "unlisted");
    version.inUse(false);
    assert.match(version.current, /^[\da-f]{12}$/);
  });
});

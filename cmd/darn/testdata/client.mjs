// Calls the tools with both generations of the official client, over both transports. Each client holds a reply to its tool's schema.
import assert from "node:assert/strict";
import fs from "node:fs";
import * as newer from "@modelcontextprotocol/client";
import * as newerStdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [dir, url, token] = process.argv.slice(2);
const cart = dir + "/cart.js", broken = fs.readFileSync(cart, "utf8");
const args = { app_name: "shop", command: "node cart.test.js" };

for (const sdk of [
  { Client, StdioClientTransport, StreamableHTTPClientTransport, sampling: CreateMessageRequestSchema },
  { ...newer, ...newerStdio, sampling: "sampling/createMessage", options: { versionNegotiation: { mode: { pin: "2026-07-28" } } } },
]) {
  for (const transport of [
    new sdk.StdioClientTransport({ command: "darn", args: ["mcp", "--user", "owner"], cwd: dir, env: process.env }),
    new sdk.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: "Bearer " + token } } }),
  ]) {
    const client = new sdk.Client({ name: "test", version: "1" }, { capabilities: { sampling: {} }, ...sdk.options });
    client.setRequestHandler(sdk.sampling, async () => ({ role: "assistant", model: "test", content: { type: "text", text: "```js\n" + broken.replace("prcie", "price") + "```" } }));
    await client.connect(transport);
    const tools = Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
    assert.deepEqual([tools.fix.annotations.destructiveHint, tools.get_run.annotations.readOnlyHint], [true, true]);
    const call = async (name, input) => {
      const result = await client.callTool({ name, arguments: input });
      assert.ok(!result.isError, result.content[0].text);
      return result.structuredContent;
    };

    fs.writeFileSync(cart, broken);
    const dry = await call("fix", { ...args, dry_run: true });
    assert.equal((await call("verify", { ...args, patch: dry.diff })).verdict, "PASS");
    assert.equal((await call("get_run", { run_id: dry.run })).diff, dry.diff);

    fs.writeFileSync(cart, `exports.total = (prices) => prices.join("");\n`);
    const sampled = await call("fix", { ...args, repair_mode: "sampling", min_confidence: "guess" });
    assert.deepEqual((await call("undo", { run_id: sampled.run })).files, ["cart.js"]);
    assert.equal(sampled.cost.modelCalls, 1);
    await client.close();
    console.log("works");
  }
}

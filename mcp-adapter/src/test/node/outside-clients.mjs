#!/usr/bin/env node
// Runs the MCP project's Inspector and conformance suite against `sqlveil serve --demo`.
// Needs Node 22. SQLVEIL names the launcher, if it is not this clone's.
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const INSPECTOR = "@modelcontextprotocol/inspector@2.12.0";
const CONFORMANCE = "@modelcontextprotocol/conformance@0.1.16";

// The others need the suite's own test tools, or resources, prompts, logging or completion.
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

const launcher = process.env.SQLVEIL ?? fileURLToPath(new URL("../../../../sqlveil", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "sqlveil-clients-"));
const serve = ["serve", "--demo", "--audit", join(folder, "audit.jsonl")];
const token = randomUUID();

async function check(label, npxArguments, expected) {
  const run = promisify(execFile)("npx", ["--yes", ...npxArguments], { timeout: 300_000 });
  const { stdout, stderr, code } = await run.catch((failure) => ({ ...failure, code: 1 }));
  if (!code && expected.test(stdout)) {
    console.log(`pass  ${label}`);
  } else {
    console.log(`FAIL  ${label}\n${stdout}${stderr}`);
    process.exitCode = 1;
  }
}

async function addressOf(server) {
  for await (const line of createInterface(server.stderr)) {
    const found = /listening on (\S+)/.exec(line);
    if (found) return found[1];
    console.error(line);
  }
  throw new Error("the server did not start");
}

async function inspect(url) {
  const config = join(folder, "servers.json");
  const mcpServers = {
    stdio: { command: launcher, args: serve },
    http: { type: "streamable-http", url, headers: { Authorization: `Bearer ${token}` } },
  };
  writeFileSync(config, JSON.stringify({ mcpServers }));
  for (const transport of Object.keys(mcpServers)) {
    for (const era of ["legacy", "modern"]) {
      const cli = [INSPECTOR, "--cli", "--config", config, "--server", transport];
      cli.push("--protocol-era", era, "--connect-timeout", "120000", "--method");
      const label = `inspector, ${transport}, ${era}`;
      await check(`${label}: tools/list`, [...cli, "tools/list", "--strict"], /"run_select"/);
      const select = ["--tool-name", "run_select", "--tool-arg", "sql=SELECT email FROM customers"];
      await check(`${label}: run_select`, [...cli, "tools/call", ...select], /"<redacted>"/);
    }
  }
}

// The suite cannot send a token, so a relay adds it and leaves the other headers as they are.
async function conform(url) {
  const relay = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const forwarded = request(url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");
  const target = `http://127.0.0.1:${relay.address().port}/mcp`;
  for (const scenario of SCENARIOS) {
    const suite = [CONFORMANCE, "server", "--url", target, "--scenario", scenario];
    await check(`conformance: ${scenario}`, suite, /Passed: ([1-9]\d*)\/\1, 0 failed/);
  }
  relay.closeAllConnections();
}

const server = spawn(launcher, [...serve, "--http", "0"], {
  env: { ...process.env, SQLVEIL_TOKEN: token },
  stdio: ["ignore", "ignore", "pipe"],
});
try {
  const url = await addressOf(server);
  await conform(url);
  await inspect(url);
} finally {
  server.kill();
  rmSync(folder, { recursive: true, force: true });
}

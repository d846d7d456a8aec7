// Makes the calls in its first argument through the official TypeScript client, which
// checks each result against the tool's output schema, and prints the tools and the results.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main([calls, command, ...args]) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  const { tools } = await client.listTools();
  const results = [];
  for (const call of JSON.parse(calls)) results.push(await client.callTool(call));
  await client.close();
  console.log(JSON.stringify({ tools, results }));
}

main(process.argv.slice(2));

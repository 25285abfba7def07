// An MCP server on standard streams. Its tools answer with text, with fields, with a picture and with an error.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { HOSTILE, PICTURE } from './samples.ts';

const text = (words: string) => ({ type: 'text', text: words });
const issue = { number: 42, title: HOSTILE, open: true, labels: ['bug', 'prices'], author: { name: 'Ada' } };

const RESULTS: Record<string, object> = {
  get_issue: { content: [text(JSON.stringify(issue))] },
  draw_chart: {
    content: [
      text(`Open issues by week. ${HOSTILE}`),
      { type: 'image', mimeType: 'image/png', data: readFileSync(PICTURE, 'base64') },
    ],
  },
  close_issue: { content: [text('Issue 7 is locked.')], isError: true },
};

const tools = Object.keys(RESULTS).map((name) => ({ name, description: name, inputSchema: { type: 'object' } }));

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const answers: Record<string, object | undefined> = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'tracker', version: '1' },
    },
    'tools/list': { tools },
    'tools/call': RESULTS[params?.name],
  };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: answers[method] ?? {} }));
});

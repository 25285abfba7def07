import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScriptedCall } from '../../../src/main/demo/scripts.ts';
import { releaseIn } from '../real-hermes.ts';
import type { World } from '../world.ts';
import { HOSTILE, PICTURE } from './samples.ts';
import { startWebServer } from './web-server.ts';

interface Scenario {
  prompt: string;
  /** What the model calls for a prompt that ends in `#steps`, one call a round. */
  calls?: ScriptedCall[];
  tearDown?(): void;
}

const call = (name: string, args: ScriptedCall['args'] = {}): ScriptedCall => ({ name, args });

function append(world: World, path: string, text: string) {
  world.write(path, `${world.read(path)}${text}\n`);
}

const PATCH = `*** Begin Patch
*** Update File: rates.py
@@ rate19 @@
-rate20 = 20
+rate20 = 21
*** Add File: added.txt
+${HOSTILE}
*** Delete File: old.txt
*** End Patch`;

function files(world: World): Scenario {
  const rates = Array.from({ length: 30 }, (_, index) => `rate${index + 1} = ${index + 1}\n`);
  world.write('project/rates.py', rates.join(''));
  world.write('project/page.html', `<h1>Rates</h1>\r\n${HOSTILE}\r\n`);
  world.write('project/old.txt', 'No longer needed.\n');
  return {
    prompt: 'Go through the files #steps',
    calls: [
      call('search_files', { pattern: 'rate1|onerror', path: '.' }),
      call('search_files', { pattern: '*.txt', target: 'files' }),
      call('search_files', { pattern: 'rate', output_mode: 'count' }),
      call('search_files', { pattern: 'nowhere' }),
      call('read_file', { path: 'missing.txt' }),
      call('read_file', { path: 'rates.py', offset: 11, limit: 5 }),
      call('read_file', { path: 'page.html' }),
      call('patch', { mode: 'patch', patch: PATCH }),
      call('patch', { mode: 'replace', path: 'rates.py', old_string: 'rate25 = 25', new_string: 'rate25 = 26' }),
      call('write_file', { path: 'notes.txt', content: 'alpha\nbeta\ndelta\n' }),
      call('terminal', { command: "printf '\\033[31mred\\033[0m\\n'; cat page.html; exit 3" }),
      call('execute_code', { code: `print('${HOSTILE}')\nprint(1 / 0)\n` }),
      call('terminal', { command: 'sleep 1', background: true }),
      call('process', { action: 'list' }),
    ],
  };
}

async function web(world: World): Promise<Scenario> {
  const { url, stop } = await startWebServer();
  append(world, '.hermes/.env', `TAVILY_API_KEY=none\nTAVILY_BASE_URL=${url}\nCAMOFOX_URL=${url}`);
  append(world, '.hermes/config.yaml', 'web: {backend: tavily}\nbrowser: {allow_private_urls: true}');
  world.write('project/picture.png', readFileSync(PICTURE));
  return {
    prompt: 'Look it up #steps',
    calls: [
      call('web_search', { query: 'rounding cents' }),
      call('web_search', { query: 'outage' }),
      call('web_extract', { urls: [`${url}/rounding`, `${url}/gone`] }),
      call('browser_navigate', { url: `${url}/shop` }),
      call('browser_click', { ref: '@e2' }),
      call('browser_vision', { question: 'Did the payment go through?' }),
      call('vision_analyze', { image_url: join(world.project, 'picture.png'), question: HOSTILE }),
      call('vision_analyze', { image_url: `${url}/screenshot`, question: 'What colour is it?' }),
    ],
    tearDown: stop,
  };
}

function learning(): Scenario {
  const skill = `---\nname: rounding\ndescription: Round prices.\n---\n\n# Rounding\n\nRound down.\n\n${HOSTILE}\n`;
  return {
    prompt: 'Remember this #steps',
    calls: [
      call('memory', { action: 'add', target: 'memory', content: `Prices are in euros. ${HOSTILE}` }),
      call('memory', { action: 'replace', target: 'memory', old_text: 'in euros', content: 'Prices are in cents.' }),
      call('memory', { action: 'remove', target: 'user', old_text: 'likes tea' }),
      call('memory', {
        target: 'user',
        operations: [
          { action: 'add', content: 'Works in Lyon.' },
          { action: 'add', content: 'Prefers short answers.' },
        ],
      }),
      call('skill_manage', { action: 'create', name: 'rounding', content: skill }),
      call('skill_manage', { action: 'patch', name: 'rounding', old_string: 'down', new_string: 'half to even' }),
      call('skill_view', { name: 'rounding' }),
      call('skills_list'),
      call('todo', { todos: [{ id: '1', content: HOSTILE, status: 'in_progress' }] }),
      call('session_search', { query: 'prices' }),
    ],
  };
}

function mcp(world: World): Scenario {
  const server = {
    command: process.execPath,
    args: [join(import.meta.dirname, 'mcp-server.ts')],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
  append(world, '.hermes/config.yaml', `mcp_servers: ${JSON.stringify({ tracker: server })}`);
  const calls = [
    call('mcp__tracker__get_issue', { number: 42, fields: ['title', 'labels'] }),
    call('mcp__tracker__draw_chart', { caption: HOSTILE }),
    call('mcp__tracker__close_issue', { number: 7 }),
  ];
  // 0.20 offers the model an MCP tool only through `tool_call`.
  const bridged = calls.map(({ name, args }) => call('tool_call', { name, arguments: args }));
  const unknown = call('no_such_tool', { note: HOSTILE });
  return { prompt: 'Ask the tracker #steps', calls: [...(releaseIn(world) < '0.20' ? calls : bridged), unknown] };
}

/** Each sets up its world. */
export const SCENARIOS: Record<string, (world: World) => Scenario | Promise<Scenario>> = {
  work: () => ({ prompt: 'The invoice totals are a few cents short. Find out why and fix it. #work' }),
  files,
  web,
  learning,
  mcp,
};

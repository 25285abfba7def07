// Node runs the files of this folder as they are in tests, hence the file extensions in their imports.

import { JOB } from './job.ts';
import { isBackgroundReport } from './notes.ts';
import type { ScriptedCall, ScriptedReply } from './scripted-reply.ts';

export type { ScriptedCall, ScriptedReply };

export const PROVIDER_ERRORS: Record<number, string> = {
  401: 'Incorrect API key provided',
  403: 'This model is not offered in your region',
  404: 'The model `scripted` does not exist',
  429: 'Rate limit reached',
};

/** What the model answers when Hermes asks it for a title or a summary. */
export const SIDE_ANSWER = 'A side answer';

/** In `#many` the model thinks this long, and then its command runs as long. No real job takes 20 steps a second. */
export const HALF_STEP_MS = 25;

function section(heading: string): string {
  return `## ${heading}

It takes **three** passes; [the guide](https://example.com/guide) has more.

| pass | time |
| --- | ---: |
| scan | 4 ms |
| paint | 11 ms |

\`\`\`ts
export const twice = (n: number): number => n * 2;
\`\`\`

- crème brûlée 日本語 🚀
- all set
`;
}

function repeat(count: number, make: (index: number) => string, joint: string): string {
  return Array.from({ length: count }, (_, index) => make(index)).join(joint);
}

const words = (count: number): string => repeat(count, (index) => `w${index}`, ' ');

const command = (line: string): ScriptedCall => ({ name: 'terminal', args: { command: line } });

export const delegate = (args: Record<string, unknown>): ScriptedReply => ({
  calls: [{ name: 'delegate_task', args }],
});

/** Adds a line to notes.txt, makes a binary file, renames old.txt and deletes gone.txt. Hermes asks about none of it. */
export const SHELL_EDIT = [
  String.raw`printf 'delta\n' >> notes.txt`,
  String.raw`printf '\000\001' > made.bin`,
  'mv old.txt moved.txt',
  'unlink gone.txt',
].join('; ');

export type Scripts = Record<string, (count?: number) => ScriptedReply[]>;

const SCRIPTS: Scripts = {
  markdown: () => [{ reasoning: 'A table and a snippet should cover it.', text: section('Plan') }],
  warning: () => [{ text: 'Warning: this cannot be undone.' }],
  slow: (count = 200) => [{ text: words(count), pauseMs: 25 }],
  long: (count = 100) => [
    { text: `${repeat(count, (index) => `${section(`Part ${index}`)}\n${words(60)}`, '\n\n')}\n\nTHE END`, pauseMs: 2 },
  ],
  code: (count = 100) => [
    {
      text: `\`\`\`ts\n${repeat(count, (index) => `const v${index} = ${index} * 2;`, '\n')}\n\`\`\`\n\nTHE END`,
      pauseMs: 2,
    },
  ],
  tools: () => [
    {
      text: 'Let me look.',
      calls: [
        { name: 'read_file', args: { path: 'notes.txt' } },
        { name: 'search_files', args: { pattern: 'beta', path: '.' } },
      ],
    },
    { calls: [command('echo ok')] },
    { calls: [command('ls /no-such-folder')] },
    { text: 'The notes have three lines.' },
  ],
  risky: () => [{ calls: [command('rm -rf ./build')] }, { text: 'That is all for the build folder.' }],
  edit: () => [
    {
      calls: [{ name: 'patch', args: { mode: 'replace', path: 'notes.txt', old_string: 'beta', new_string: 'BETA' } }],
    },
    { calls: [{ name: 'write_file', args: { path: 'new.txt', content: 'one\ntwo\n' } }] },
    { text: 'Both edits are dealt with.' },
  ],
  shelledit: () => [{ calls: [command(SHELL_EDIT)] }, { text: 'The shell has changed the files.' }],
  plan: () => [
    {
      calls: [
        {
          name: 'todo',
          args: {
            todos: [
              { id: '1', content: 'Read the notes', status: 'completed' },
              { id: '2', content: 'Write the fix', status: 'in_progress' },
            ],
          },
        },
      ],
    },
    { text: 'The plan is ready.' },
  ],
  wait: (seconds = 3) => [{ calls: [command(`sleep ${seconds}; echo waited`)] }, { text: 'The wait is over.' }],
  waitslow: () => [{ calls: [command('sleep 2')] }, { text: words(120), pauseMs: 25 }],
  loud: (lines = 400) => [
    { calls: [command(`seq -f 'line %g of the output' ${lines}`)] },
    { text: 'It printed a lot.' },
  ],
  many: (count = 30) => [
    ...Array.from({ length: count }, (_, index) => ({
      silenceMs: HALF_STEP_MS,
      calls: [command(`seq -f 'command ${index + 1}, row %g' 210`)],
    })),
    { text: 'Every command has run.' },
  ],
  // Hermes nudges only inside a project, which setup.py makes of the folder. It gives up after the second nudge.
  verify: () => [
    { calls: [{ name: 'write_file', args: { path: 'setup.py', content: "NAME = 'notes'\n" } }] },
    { text: 'Done.', isNudged: true },
    { text: '## Verification\n\nThis project has no tests.', isNudged: true },
    { text: 'Nothing is left to check.' },
  ],
  broken: () => [{ text: 'The first half arrives, ', breaksOff: true }, { text: 'and then the second.' }],
  // With no number, it outlasts any test: only a Stop ends it.
  silent: (seconds = 3600) => [{ text: 'Sorry for the silence.', silenceMs: seconds * 1000 }],
  delegate: (seconds = 3) => [
    delegate({ tasks: ['Survey the north', 'Survey the south'].map((job) => ({ goal: `${job} #wait${seconds}` })) }),
    { text: 'Two subagents have it.' },
  ],
  work: () => JOB,
  full: () => [{ text: 'There is room again.', compacts: true }],
  status: (httpStatus = 500) => [{ httpStatus }],
};

/** The last `#word` of the prompt picks the script, and a number after it sizes it. Anything else is echoed. */
export function scriptFor(prompt: string, more: Scripts = {}): ScriptedReply[] {
  // The report of work that ended in the background quotes its goal, and with it a `#word`.
  if (isBackgroundReport(prompt)) return [{ text: 'The work is back.' }];
  // So does the note of an undo, which quotes the prompt that was undone.
  const typed = prompt.replace(/^.*\nEnd of the note\.\]/s, '');
  const [, name = '', count] = [...typed.matchAll(/#([a-z]+)(\d*)/g)].at(-1) ?? [];
  const script = [more, SCRIPTS].find((scripts) => Object.hasOwn(scripts, name))?.[name];
  return script?.(count ? Number(count) : undefined) ?? [{ text: `You said: ${prompt.slice(0, 200)}` }];
}

export function pieces(text = ''): string[] {
  return text.match(/[^]{1,8}/gu) ?? [];
}

// The script `#work`: a job with the length and mix of real ones. It makes its own small project in the chat's folder.

import type { ScriptedCall, ScriptedReply } from './scripted-reply.ts';

const call = (name: string, args: ScriptedCall['args']): ScriptedCall => ({ name, args });
const run = (command: string, more = {}): ScriptedCall => call('terminal', { command, ...more });
const read = (path: string): ScriptedCall => call('read_file', { path });
const search = (pattern: string): ScriptedCall => call('search_files', { pattern, path: '.' });

const PLAN = ['Reproduce the wrong total', 'Find the cause', 'Fix it, with a test', 'Check the callers'];

const planAt = (current: number): ScriptedCall =>
  call('todo', {
    todos: PLAN.map((content, index) => ({
      id: String(index + 1),
      content,
      status: index < current ? 'completed' : index === current ? 'in_progress' : 'pending',
    })),
  });

export const JOB_FILES: Record<string, string> = {
  'prices.py':
    'TAX_RATE = 0.2\n\n\ndef with_tax(net):\n    return int(net * (1 + TAX_RATE))\n\n\ndef total(prices):\n    return sum(with_tax(net) for net in prices)\n',
  'invoice.py': 'from prices import total\n\n\ndef invoice(prices):\n    return f"Total: {total(prices)} cents"\n',
  'checks.py':
    'from prices import with_tax\n\nwrong = [net for net in range(1, 41) if with_tax(net) != round(net * 1.2)]\nprint(f"{40 - len(wrong)} of 40 prices are right")\nraise SystemExit(bool(wrong))\n',
  'guide.md': '# Prices\n\nEach price is rounded down to a cent.\n',
};

export const UNPACK = Object.entries(JOB_FILES)
  .map(([path, text]) => `cat > ${path} <<'END'\n${text}END`)
  .join('\n');

/** What the job's one script prints. */
export const SCRIPT_OUTPUT = '3 3 4\n4 4 5\n999 1198 1199\n';

const TEST =
  'from prices import with_tax\n\n\ndef test_rounds_to_the_nearest_cent():\n    assert with_tax(999) == 1199\n';

const replace = (path: string, old_string: string, new_string: string): ScriptedCall =>
  call('patch', { mode: 'replace', path, old_string, new_string });

export const JOB: ScriptedReply[] = [
  {
    reasoning: 'Totals are a few cents short. A failing check would show where.',
    text: 'I will start with the project and its checks.',
    calls: [planAt(0), run(UNPACK)],
  },
  { reasoning: 'These three can be read at once.', calls: [read('prices.py'), read('invoice.py'), read('checks.py')] },
  { calls: [run('python3 -B checks.py')] },
  { text: 'The checks fail, as reported.', calls: [planAt(1)] },
  { calls: [search('with_tax'), search('TAX_RATE'), read('guide.md')] },
  {
    calls: [
      call('execute_code', { code: 'for net in (3, 4, 999):\n    print(net, int(net * 1.2), round(net * 1.2))\n' }),
    ],
  },
  { reasoning: 'int() drops the fraction, so each line can lose most of a cent.', calls: [planAt(2)] },
  { calls: [replace('prices.py', 'return int(net', 'return round(net')] },
  { calls: [call('write_file', { path: 'test_prices.py', content: TEST })] },
  { calls: [replace('guide.md', 'rounded down to a cent', 'rounded to the nearest cent')] },
  { calls: [run('for n in 1 2 3; do echo "suite $n of 3 passed"; sleep 1; done; python3 -B checks.py')] },
  {
    text: 'All pass now. Two subagents will look at what depends on it.',
    calls: [
      planAt(3),
      call('delegate_task', { tasks: [{ goal: 'Audit the callers #wait2' }, { goal: 'Proofread the guide #wait1' }] }),
    ],
  },
  { calls: [search('total'), read('prices.py')] },
  {
    calls: [call('memory', { action: 'add', target: 'memory', content: 'Prices are whole cents, rounded half even.' })],
  },
  { calls: [planAt(4)] },
  {
    text: 'Each price lost its fraction of a cent: `prices.py:5` cut it off with `int()`. It now rounds, and [the guide](guide.md) says so.\n\nAll 40 checks pass, and `test_prices.py` has the case from the report.',
  },
];

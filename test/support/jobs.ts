import type { StoredMessage } from '../../src/main/demo/state-db.ts';
import type { Window } from './app.ts';
import type { World } from './world.ts';

interface Step {
  name: string;
  kind: 'execute' | 'read';
  title: string;
  args: object;
  output: string;
  /** As Hermes stores it. */
  result: object;
}

/** One turn of tool calls. `at` is when it began, in milliseconds. */
export interface Job {
  prompt: string;
  steps: Step[];
  answer: string;
  at: number;
}

const FINDINGS = `## What changed\n\n${'The **parser** now keeps the last line when `flush()` runs early. '.repeat(9)}\n\n- one test was added\n- two were mended\n\n\`\`\`ts\n${'lines.push(pending.trimEnd());\n'.repeat(4)}\`\`\`\n\n${'All checks pass. '.repeat(12)}`;

/** Commands and reads by turns, each with a result of about 4 KB. */
function stepOf(job: number, index: number): Step {
  const output = Array.from({ length: 150 }, (_, line) => `job ${job}, step ${index}, line ${line}`).join('\n');
  const [command, path] = [`make check-${job}-${index}`, `src/part-${job}-${index}.ts`];
  return index % 2
    ? { name: 'read_file', kind: 'read', title: path, args: { path }, output, result: { content: output } }
    : {
        name: 'terminal',
        kind: 'execute',
        title: command,
        args: { command },
        output,
        result: { output, exit_code: 0 },
      };
}

function rowsOf({ prompt, steps, answer, at }: Job): StoredMessage[] {
  const rows: StoredMessage[] = [
    { role: 'user', content: prompt },
    ...steps.flatMap(({ name, args, result }, index) => {
      const call = { id: `call-${at}-${index}`, function: { name, arguments: JSON.stringify(args) } };
      return [
        { role: 'assistant', content: '', tool_calls: JSON.stringify([call]), finish_reason: 'tool_calls' },
        { role: 'tool', content: JSON.stringify(result), tool_call_id: call.id },
      ];
    }),
    { role: 'assistant', content: answer, finish_reason: 'stop' },
  ];
  return rows.map((row, index) => ({ ...row, timestamp: at / 1000 + index / 4 }));
}

/** A stored chat of such turns, an hour apart. Each ends in 1 KB of Markdown, and the last in `End of` and the title. */
export function seedJobs(world: World, title: string, turns: number, steps: number): Job[] {
  const now = Math.floor(Date.now() / 1000) * 1000;
  const jobs = Array.from({ length: turns }, (_, job) => ({
    prompt: `Job ${job}`,
    steps: Array.from({ length: steps }, (_step, index) => stepOf(job, index)),
    answer: `${FINDINGS}\n\n${job === turns - 1 ? `End of ${title}` : `Done with job ${job}.`}`,
    at: now - (turns - job) * 3_600_000,
  }));
  world.seed(title, jobs.flatMap(rowsOf), { title });
  return jobs;
}

/** Scrolls up, through earlier pages, until the job's prompt is at the top. Gives the rows of its turn. */
export async function scrollToJob({ transcript }: Window, job: string) {
  const turnId = await transcript.evaluate(async (view, words) => {
    const find = () => [...view.querySelectorAll('.prompt-bubble')].find(({ textContent }) => textContent === words);
    while (!find()) {
      view.dispatchEvent(new WheelEvent('wheel', { deltaY: -view.clientHeight }));
      view.scrollTop -= view.clientHeight;
      if (view.scrollTop === 0) view.querySelector<HTMLElement>('.earlier button')?.click();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
    find()!.scrollIntoView();
    return find()!.closest<HTMLElement>('[data-turn]')!.dataset.turn;
  }, job);
  return transcript.locator(`[data-turn="${turnId}"]`);
}

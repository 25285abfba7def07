import { z } from 'zod';
import type { Step } from '#shared/ipc/steps';
import type { StepBlock } from '#shared/transcript/step-view';
import { asObject, parseJson } from '../json-text';
import { planInResult } from '../plan';
import { argumentsOf, usualName } from '../tool-call';
import { resultFields, type StoredResult } from '../tool-result';
import { commandView, processView, scriptView, withColours } from './commands';
import { type Facts, textBlock, type View } from './facts';
import { anyToolView, fieldsBlock, resultBlocks } from './fields';
import { readView, searchView } from './files';
import { memoryView, skillChangeView, skillListView, skillView } from './learning';
import { browserView, pictureView, webView } from './web';

const VIEWS = new Map<string, View>(
  Object.entries({
    terminal: commandView,
    execute_code: scriptView,
    process: processView,
    read_file: readView,
    search_files: searchView,
    patch: editView,
    write_file: editView,
    web_search: webView,
    web_extract: webView,
    browser_vision: pictureView,
    vision_analyze: pictureView,
    image_generate: pictureView,
    memory: memoryView,
    skill_view: skillView,
    skill_manage: skillChangeView,
    skills_list: skillListView,
    todo: planView,
    delegate_task: delegationView,
  }),
);

/** What these print is their view, whether they fail or not. */
const PRINTING = new Set(['terminal', 'execute_code']);

const UNSUCCESSFUL = new Set(['failed', 'denied', 'expired', 'too-late']);

/** What a step opens to, apart from its diffs. Without its stored result, it is made from what the wire said. */
export function viewOf(step: Step, stored?: StoredResult): StepBlock[] {
  const name = usualName(step.name ?? (step.kind === 'execute' ? 'terminal' : ''));
  const view = VIEWS.get(name) ?? (name.startsWith('browser_') ? browserView : anyToolView);
  // A compaction can put a short notice in place of a stored result.
  const isNotice = stored?.status === undefined && (stored?.output.length ?? 0) < (step.output?.length ?? 0);
  const { output, raw } = stored && !isNotice ? stored : { output: step.output, raw: step.output };
  const facts = { name, title: step.title, args: argumentsOf(name, step.args) };

  if (PRINTING.has(name)) {
    const text = output && step.liveOutput ? withColours(output, step.liveOutput) : output;
    return view({ ...facts, text, result: {} });
  }
  const isUnsuccessful = UNSUCCESSFUL.has(step.status) || stored?.status === 'stopped';
  if (output && isUnsuccessful && name !== 'process')
    return [...view({ ...facts, result: {} }), { type: 'error', text: output }];
  return view({ ...facts, text: output, result: resultFields(raw ?? '') });
}

const lint = z.object({ status: z.literal('error'), output: z.string() });

/** Hermes checks the syntax of what it has written, and gives one verdict, or one for each file. */
function editView({ result }: Facts): StepBlock[] {
  const verdicts = [result.lint, ...Object.values(asObject(result.lint) ?? {})];
  return verdicts.flatMap((verdict) => textBlock(lint.safeParse(verdict).data?.output, 'Problems that Hermes found'));
}

function planView(facts: Facts): StepBlock[] {
  const steps = planInResult(facts.text ?? '') ?? planInResult(JSON.stringify(facts.args));
  return steps?.length ? [{ type: 'plan', steps }] : resultBlocks(facts);
}

const tasks = z.array(z.object({ goal: z.string(), context: z.string().catch('') }));
const reports = z.array(z.object({ summary: z.string().catch(''), error: z.string().catch('') }));

function delegationView(facts: Facts): StepBlock[] {
  const { args, result } = facts;
  const given = typeof args.tasks === 'string' ? parseJson(args.tasks) : args.tasks;
  const goals = z.array(z.string()).safeParse(result.goals).data;
  const asked = tasks.safeParse(given ?? [args]).data ?? goals?.map((goal) => ({ goal, context: '' }));
  if (!asked) return anyToolView(facts);
  const answers = reports.safeParse(result.results).data ?? [];
  return asked.flatMap(({ goal, context }, index) =>
    fieldsBlock(
      { Goal: goal, Context: context, Report: answers[index]?.summary, Error: answers[index]?.error },
      asked.length > 1 ? `Subagent ${index + 1}` : 'Subagent',
    ),
  );
}

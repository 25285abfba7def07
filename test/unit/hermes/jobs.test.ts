import { utimesSync } from 'node:fs';
import { expect } from 'vitest';
import { createJob, editJob } from '#main/hermes/cron/job-commands';
import { readJobs } from '#main/hermes/cron/job-file';
import { readRunResult } from '#main/hermes/cron/run-reports';
import { readScheduler } from '#main/hermes/cron/scheduler';
import { describeSchedule } from '#shared/schedule';
import { givePython } from '../../support/hermes-python';
import { signal, test } from '../../support/unit';
import type { World } from '../../support/world';

const FIELDS = { name: 'Digest', schedule: 'every 2h', prompt: 'Sum up', folder: '' };

const STORED = {
  id: 'a1',
  name: 'Café',
  prompt: 'Sum up',
  schedule: { kind: 'interval', minutes: 120 },
  enabled: true,
  state: 'scheduled',
  next_run_at: '2026-06-10T14:00:00.123456+02:00',
};

const store = (world: World, ...jobs: object[]) => world.write('.hermes/cron/jobs.json', JSON.stringify({ jobs }));

function saveReport(world: World, name: string, text: string, at: number) {
  utimesSync(world.write(`.hermes/cron/output/a1/${name}.md`, text), at, at);
}

test.for([
  ['every 1h', 'Every hour'],
  ['EVERY 90 mins', 'Every 90 minutes'],
  ['every 2880m', 'Every 2 days'],
  ['30m', 'Once, in 30 minutes'],
  ['5 * * * *', 'Every hour at :05'],
  ['0 9 * * *', 'Every day at 09:00'],
  ['30 7 * * 1-5', 'Monday to Friday at 07:30'],
  ['0 9 * * 1,7', 'Every Monday and Sunday at 09:00'],
  ['0 9 1 * *', 'On day 1 of each month at 09:00'],
  ['2026-06-10T14:00:00+02:00', 'Once, on 2026-06-10 at 14:00 UTC+02:00'],
  ['0 9 1 * 1', null],
  ['0 25 * * *', null],
  ['*/5 9 * 2 *', null],
  ['every morning', null],
] as const)('the schedule %s reads as %s', ([text, words]) => {
  expect(describeSchedule(text)).toBe(words);
});

test('jobs.json reads the same with a BOM and CRLF, or as a bare list', async ({ world, hermes }) => {
  expect(await readJobs(hermes, signal)).toEqual([]);
  store(world, STORED);
  const clean = await readJobs(hermes, signal);
  expect(clean).toMatchObject([
    { name: 'Café', schedule: 'every 2h', nextRunAt: Date.UTC(2026, 5, 10, 12, 0, 0, 123) },
  ]);
  world.write('.hermes/cron/jobs.json', `\ufeff${JSON.stringify([STORED], null, 2).replaceAll('\n', '\r\n')}`);
  expect(await readJobs(hermes, signal)).toEqual(clean);
});

test('a job with empty fields is listed, and a damaged file is no empty list', async ({ world, hermes }) => {
  store(
    world,
    { id: 'b2', name: null, prompt: null, repeat: null, deliver: null, next_run_at: 'soon' },
    { ...STORED, enabled: false },
  );
  expect(await readJobs(hermes, signal)).toMatchObject([
    { name: 'b2', state: 'scheduled', nextRunAt: null, sendsTo: [] },
    { state: 'paused', nextRunAt: null },
  ]);
  world.write('.hermes/cron/jobs.json', '{"jobs": [');
  await expect(readJobs(hermes, signal)).rejects.toThrow(/jobs\.json is not valid JSON/);
});

test("a refusal has Hermes's reason, not its last line or a warning", async ({ world, hermes }) => {
  world.program(
    'bin/hermes',
    `printf "Failed to create job: Invalid schedule 'x'. Use:\\n  - Cron\\n"; echo warning >&2`,
  );
  await expect(createJob(hermes, FIELDS, signal)).rejects.toMatchObject({
    failure: {
      cause: "Hermes did not create the job: Invalid schedule 'x'.",
      details: expect.stringContaining('- Cron'),
    },
  });
});

test.for([
  [{ prompt: ' \n' }, 'has no prompt'],
  [{ schedule: '' }, 'has no schedule'],
  [{ prompt: 'a\0b' }, 'NUL'],
  [{ prompt: 'x'.repeat(200_000) }, 'at most 30,000'],
] as const)('what cannot be given to Hermes is refused with its cause (%#)', async ([change, cause], { hermes }) => {
  await expect(createJob(hermes, { ...FIELDS, ...change }, signal)).rejects.toThrow(cause);
});

test('a one-time job that is made to repeat loses its limit of one run, unlike one that was given it', async ({
  world,
  hermes,
}) => {
  const once = await createJob(hermes, { ...FIELDS, schedule: '30m' }, signal);
  await editJob(hermes, once, { schedule: '2h' }, signal);
  expect(await readJobs(hermes, signal)).toMatchObject([{ runLimit: 1 }]);
  await editJob(hermes, once, { schedule: 'every 2h' }, signal);
  expect(await readJobs(hermes, signal)).toMatchObject([{ runLimit: null }]);
  store(world, { ...STORED, repeat: { times: 1, completed: 0 } });
  await editJob(hermes, 'a1', { schedule: 'every 3h' }, signal);
  expect(await readJobs(hermes, signal)).toMatchObject([{ runLimit: 1, schedule: 'every 3h' }]);
});

test('a new schedule lifts a limit of runs only once that is used up', async ({ world, hermes }) => {
  const finished = { ...STORED, enabled: false, state: 'completed', repeat: { times: 3, completed: 3 } };
  store(world, finished, { ...STORED, id: 'b2', repeat: { times: 3, completed: 2 } });
  await editJob(hermes, 'a1', { name: 'Renamed' }, signal);
  expect(await readJobs(hermes, signal)).toMatchObject([{ state: 'finished', runLimit: 3 }, {}]);
  for (const id of ['a1', 'b2']) await editJob(hermes, id, { schedule: 'every 3h' }, signal);
  expect(await readJobs(hermes, signal)).toMatchObject([{ state: 'scheduled', runLimit: null }, { runLimit: 3 }]);
});

test("the last run has its own chat and answer, never another run's", async ({ world, hermes, workspace }) => {
  world.seed('cron_a1_20260610_1', ['Sum up', 'Old'], { source: 'cron', at: 100 });
  world.seed('cron_a10_20260610_1', ['Sum up'], { source: 'cron', at: 105 });
  saveReport(world, '1', '# Cron Job: Café\r\n\r\n## Prompt\r\n\r\nSum up\r\n\r\n## Response\r\n\r\nOld\r\n', 110);
  world.seed('cron_a1_20260610_3', ['Sum up'], { source: 'cron', at: 300 });
  expect(await readRunResult(hermes, 'a1', 111_000, signal)).toEqual({
    sessionId: 'cron_a1_20260610_1',
    output: 'Old',
  });

  saveReport(world, '2', '# Cron Job: Café (FAILED)\n\n## Error\n\nNo key', 200);
  expect(await readRunResult(hermes, 'a1', 201_000, signal)).toEqual({
    sessionId: null,
    output: expect.stringContaining('No key'),
  });
  store(world, { ...STORED, last_run_at: new Date(201_000).toISOString() });
  expect(await workspace.jobs.list()).toMatchObject([{ openRun: { sessionId: 'cron_a1_20260610_3' } }]);
});

test('jobs are listed though state.db is damaged', async ({ world, workspace }) => {
  store(world, STORED);
  world.write('.hermes/state.db', 'Not a database. '.repeat(100));
  expect(await workspace.jobs.list()).toMatchObject([{ name: 'Café' }]);
});

test('a run that Hermes skips says why', async ({ world, workspace: { jobs } }) => {
  store(world, STORED, { ...STORED, id: 'b2', enabled: false });
  world.program('bin/hermes', `printf 'Triggered job: Café (a1)\\n  Job is being fired already.\\n'`);
  await expect(jobs.run('b2')).rejects.toThrow('does not run a paused job');
  await jobs.run('a1');
  await expect
    .poll(async () => (await jobs.list())[0]?.runFailure?.cause)
    .toBe('Hermes did not run the job: Job is being fired already.');
});

test('a job that Hermes drops after its last run stays on show until it is dismissed', async ({
  world,
  workspace: { jobs },
}) => {
  store(world, STORED);
  saveReport(world, '1', '# Cron Job: Café\n\n## Response\n\nDone', 110);
  world.program('bin/hermes', `echo '{"jobs": []}' > "$HERMES_HOME/cron/jobs.json"; echo '  Ran now: failed.'`);
  await jobs.run('a1');
  await expect
    .poll(() => jobs.list())
    .toMatchObject([{ state: 'gone', runningSince: null, lastRun: { succeeded: true } }]);
  await jobs.act('remove', 'a1');
  expect(await jobs.list()).toEqual([]);
});

test.for([
  ['running', 'True', 30],
  ['stalled', 'True', 900],
  ['stopped', 'False', 30],
  ['running', 'pid_path is not None', 30],
  ['stopped', 'pid_path is not None', 900],
] as const)(
  'the scheduler is %s where a gateway runs if %s, with a heartbeat %d s old',
  async ([state, runs, age], { world, hermes }) => {
    givePython(world);
    world.write('.hermes/gateway_state.json', '{"gateway_state": "running"}');
    world.write(
      'python/gateway/status.py',
      `def get_running_pid(pid_path=None, *, cleanup_stale=True): return 7 if ${runs} else None`,
    );
    world.write('python/cron/jobs.py', `def get_ticker_heartbeat_age(): return ${age}`);
    world.write('python/hermes_cli/env_loader.py', 'def load_hermes_dotenv(): pass');
    world.write(
      'python/hermes_time.py',
      'from datetime import *\ndef now(): return datetime.now(timezone(timedelta(hours=9), "JST"))',
    );
    expect(await readScheduler(hermes, signal)).toEqual({
      state,
      zone: { name: 'JST', offsetMinutes: 540 },
      profile: 'default',
    });
  },
);

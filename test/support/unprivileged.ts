import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, type TestContext } from 'vitest';

const CAP_DAC_OVERRIDE = 2n;

function overridesPermissions(): boolean {
  const effective = /^CapEff:\s*(\w+)/m.exec(readFileSync('/proc/self/status', 'utf8'))![1];
  return (BigInt(`0x${effective}`) & CAP_DAC_OVERRIDE) !== 0n;
}

/**
 * A test that file permissions must bind, in this process and in all that its hooks start. Root cannot give up its
 * powers for a while, so there the test runs in a Vitest of its own that never had them.
 */
export function unprivileged(body: () => Promise<void>): (context: TestContext) => Promise<void> {
  return async ({ task, signal }) => {
    if (!overridesPermissions()) return body();
    const powers = '-dac_override,-dac_read_search';
    const name = `${RegExp.escape(task.suite?.name ?? '')}.*${RegExp.escape(task.name)}$`;
    const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', task.file.filepath, '-t', name];
    const printed = await new Promise<string>((resolve) => {
      const argv = [`--bounding-set=${powers}`, `--inh-caps=${powers}`, ...vitest];
      execFile('setpriv', argv, { signal, env: { ...process.env, NO_COLOR: '1' } }, (error, stdout) =>
        resolve(`${stdout}${error?.message ?? ''}`),
      );
    });
    expect(printed).toMatch(/Tests +1 passed \|/);
    expect(printed).not.toContain('Command failed');
  };
}

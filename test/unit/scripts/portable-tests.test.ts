import { expect, test } from 'vitest';
import { testsLeftOut } from '../../../scripts/portable-tests.mjs';
import { Project } from './project';

const FILES = {
  'src/main/start.ts': "import { spawn } from 'node:child_process';",
  'src/main/pty.ts': "const pty = await import('node-pty');",
  'src/main/host.ts': "export { start } from './start';\nimport { rule } from '#shared/rule';",
  'src/shared/rule.ts': "import type { ChildProcess } from 'node:child_process';\nimport { host } from './circle';",
  'src/shared/circle.ts': "import { rule } from './rule.ts';",
  'test/support/rig.ts': "import {\n  host,\n  type Host,\n} from '#main/host';",
  'test/unit/pure.test.tsx': "import { rule } from '#shared/rule';\nimport type { Rig } from '../support/rig';",
  'test/unit/host/through-a-rig.test.ts': "import { rig } from '../../support/rig.ts';",
  'test/unit/host/late.test.ts': "await import('#main/pty');",
  'test/unit/proc.test.ts': 'readFileSync(`/proc/${pid}/stat`);',
  'test/unit/links.test.ts': "await symlink('a', 'b');",
};

function projectWithTests() {
  const project = new Project();
  for (const [path, text] of Object.entries(FILES)) project.write(`petasos/${path}`, text);
  return project;
}

test('a test is left out for what it, or anything that it imports, needs of the system', () => {
  const { root } = projectWithTests();
  const onBoth = [
    { file: 'test/unit/host/late.test.ts', reason: 'can start programs' },
    { file: 'test/unit/host/through-a-rig.test.ts', reason: 'can start programs' },
    { file: 'test/unit/proc.test.ts', reason: 'read /proc' },
  ];
  const links = { file: 'test/unit/links.test.ts', reason: 'make symbolic links or set file modes' };
  expect(testsLeftOut(root, 'linux')).toEqual([]);
  expect(testsLeftOut(root, 'darwin')).toEqual(onBoth);
  expect(testsLeftOut(root, 'win32')).toEqual(onBoth.toSpliced(2, 0, links));
});

test("of this project's tests, the pure cores run everywhere, and those of a host do not", () => {
  const leftOut = testsLeftOut('.', 'win32').map(({ file }) => file);
  expect(leftOut).toContain('test/unit/host/contract.test.ts');
  expect(leftOut).not.toContain('test/unit/chat/machine.test.ts');
});

test('npm test on a Mac runs the rest, opens no window, and says what it left out', () => {
  const project = projectWithTests().lock();
  project.write(
    'mac.mjs',
    `import os from 'node:os'; import { syncBuiltinESMExports } from 'node:module';
    Object.defineProperty(process, 'platform', { value: 'darwin' });
    os.release = () => '24.0.0';
    syncBuiltinESMExports();`,
  );
  const task = (name: string) => project.run(['node', '--import', project.at('mac.mjs'), 'scripts/task.mjs', name]);
  const { status, printed } = task('test');
  expect(status).toBe(0);
  expect(printed.match(/Electron got.*/g)).toEqual([
    expect.stringMatching(/vitest.mjs run( --exclude=\S+(late|rig|proc)\.test\.ts){3} \(/),
  ]);
  expect(printed).toContain('left out are all tests that open a window');
  expect(printed).toContain(
    'can start programs, are these unit test files (2):\n  test/unit/host: late, through-a-rig\n',
  );
  expect(task('e2e')).toEqual({ status: 1, printed: expect.stringContaining('they need Linux') });
});

import { execFileSync } from 'node:child_process';
import { copyFile, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testFolder } from '../host/rig';

test('git with the settings that it has on Windows checks out LF', async () => {
  const cwd = await testFolder();
  const git = (...args: string[]) => execFileSync('git', ['-c', 'core.autocrlf=true', ...args], { cwd, stdio: 'pipe' });
  await copyFile('.gitattributes', join(cwd, '.gitattributes'));
  await writeFile(join(cwd, 'a.ts'), 'a\nb\n');
  git('init');
  git('add', '.');
  await rm(join(cwd, 'a.ts'));
  git('checkout', 'a.ts');
  expect(await readFile(join(cwd, 'a.ts'), 'utf8')).toBe('a\nb\n');
});

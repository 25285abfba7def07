// Runs once, on Windows, ahead of the tests.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isWine, LAUNCHER, PYTHON, ROOT, SYSTEM, VENV, writeExe } from './programs.ts';

const READ_LAUNCHER = `
import ensurepip, pathlib, sys, zipfile
wheel = next(pathlib.Path(ensurepip.__file__).parent.glob('_bundled/pip-*.whl'))
sys.stdout.buffer.write(zipfile.ZipFile(wheel).read('pip/_vendor/distlib/t64.exe'))`;

execFileSync(PYTHON, ['-m', 'venv', '--without-pip', VENV], { stdio: 'pipe' });
writeFileSync(LAUNCHER, execFileSync(PYTHON, ['-c', READ_LAUNCHER], { stdio: 'pipe' }));

if (isWine) {
  const script = join(ROOT, 'test/windows/list_processes.py');
  writeExe(join(SYSTEM, 'WindowsPowerShell/v1.0/powershell.exe'), [PYTHON, script]);
}

import { join } from 'node:path';
import { expect } from 'vitest';
import { findInstall, hermesCommand } from '#main/hermes/install';
import { apartFromFolder } from '#main/hermes/own-command';
import { run } from '#main/host/run';
import { signal, test } from '../../support/unit';

test.for([
  'python3 -u -m my_hermes',
  'python3 -um my_hermes',
  'python3 -X utf8 -m my_hermes',
  'python3 -W ignore lib/my_hermes.py',
  'env A=1 python3 -m my_hermes',
  'python3 lib/my_hermes.py',
  'sh start.sh',
])("the Hermes command `%s` loads nothing from the chat's folder", async (command, { host, world }) => {
  for (const [folder, says] of Object.entries({ '.': 'mine', repo: 'planted' })) {
    world.write(`${folder}/lib/my_hermes.py`, `print('${says}')`);
    world.write(`${folder}/start.sh`, `echo ${says}`);
  }
  world.write('repo/my_hermes.py', "print('planted')");
  const install = { ...(await findInstall(host, { command }, signal)), env: { PYTHONPATH: join(world.home, 'lib') } };
  const { stdout } = await run(host, hermesCommand(install, [], join(world.home, 'repo')), signal);
  expect(stdout).toBe('mine\n');
});

test.for([
  ['C:\\py\\python.exe -m hermes_cli.main', 'C:\\py\\python.exe -P -m hermes_cli.main'],
  ['C:\\py\\py.exe src\\cli.py', 'C:\\py\\py.exe C:\\Users\\jo\\src\\cli.py'],
  ['C:\\bin\\docker.exe exec -i box python cli.py', 'C:\\bin\\docker.exe exec -i box python cli.py'],
  ['C:\\bin\\bash.exe -lc hermes', 'C:\\bin\\bash.exe -lc hermes'],
  ['C:\\bin\\hermes.exe -m big', 'C:\\bin\\hermes.exe -m big'],
  ['C:\\py\\py.exe -3.12 -m hermes_cli.main', 'C:\\py\\py.exe -3.12 -P -m hermes_cli.main'],
  ['C:\\bin\\conda.exe run -n py python -m cli', 'C:\\bin\\conda.exe run -n py python -P -m cli'],
  ['C:\\bin\\uv.exe run --python python3.12 -m cli', 'C:\\bin\\uv.exe run --python python3.12 -m cli'],
  ['C:\\bin\\bash.exe /c/Users/jo/start.sh', 'C:\\bin\\bash.exe /c/Users/jo/start.sh'],
  ['C:\\bin\\bash.exe -l start.sh', 'C:\\bin\\bash.exe -l C:\\Users\\jo\\start.sh'],
] as const)('on Windows, `%s` is run as `%s`', ([typed, run]) => {
  expect(apartFromFolder({ platform: 'win32', home: 'C:\\Users\\jo', env: {} }, typed.split(' ')).join(' ')).toBe(run);
});

import { expect, test } from 'vitest';
import { GATEWAY_DAEMON } from '#main/hermes/gateway-daemon';
import { windowsFamily } from '#main/host/local/windows-tree';

const PYTHON = '"C:\\Users\\Jo Smith\\hermes\\tools\\python-3\\python.exe"';

const PROCESSES = [
  { pid: 10, parent: 1, started: 100, command: 'hermes.exe -p default acp' },
  { pid: 11, parent: 10, started: 101, command: `${PYTHON} -I hermes.exe -p default acp` },
  { pid: 12, parent: 11, started: 102, command: 'grep.exe "gateway run" notes.txt' },
  { pid: 20, parent: 11, started: 103, command: `${PYTHON} -m hermes_cli.main gateway run --quiet ` },
  { pid: 21, parent: 20, started: 104, command: 'bash.exe -c "sleep 600"' },
  { pid: 30, parent: 11, started: 5, command: 'explorer.exe' },
];

test("on Windows, a program's family has neither the daemon's branch nor the orphan of an earlier owner of an id", () => {
  expect(windowsFamily(10, PROCESSES, new RegExp(GATEWAY_DAEMON))).toEqual([10, 11, 12]);
});

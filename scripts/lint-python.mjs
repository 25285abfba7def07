// Runs Ruff on the Python that runs inside Hermes. Its WebAssembly build comes with npm, so no Python is needed.
// `--format` rewrites.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';
import { fail, root } from './programs.mjs';

const FOLDER = 'src/main/hermes';

const ruff = new Workspace(
  {
    'line-length': 120,
    'target-version': 'py311',
    // `Any` is the type of all that belongs to Hermes, whose code is not there to check against.
    lint: { select: ['E', 'F', 'W', 'I', 'B', 'UP', 'ANN', 'SIM', 'RET', 'T20'], ignore: ['ANN401'] },
  },
  PositionEncoding.Utf16,
);

const problems = readdirSync(join(root, FOLDER), { recursive: true })
  .filter((name) => name.endsWith('.py'))
  .flatMap((name) => {
    const path = join(FOLDER, name);
    const source = readFileSync(join(root, path), 'utf8');
    const formatted = ruff.format(source);
    if (process.argv.includes('--format')) {
      if (formatted !== source) writeFileSync(join(root, path), formatted);
      return [];
    }
    const found = ruff
      .check(source)
      .map(({ code, message, start_location: at }) => `${path}:${at.row}: ${code} ${message}`);
    return formatted === source ? found : [...found, `${path}: not formatted; run \`npm run format\``];
  });

if (problems.length > 0) fail(`Ruff found:\n${problems.join('\n')}`);

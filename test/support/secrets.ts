import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from './world.ts';

export const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** Puts a `sudo` on the PATH of Hermes and of its shell, and gives the password. It knows only the hash, and runs nothing. */
export function mockSudo(world: World) {
  const password = `pass ${randomUUID()} "é$`;
  world.program(
    'bin/sudo',
    `[ "$1" = -S ] || { echo 'sudo: a password is required' >&2; exit 1; }
IFS= read -r given
[ "$(printf %s "$given" | sha256sum)" = '${sha256(password)}  -' ] && echo 'let in' && exit
echo 'sudo: incorrect password attempt' >&2; exit 1`,
  );
  const path = `PATH=${world.bin}:/usr/bin:/bin\n`;
  world.write('.profile', `export ${path}`);
  world.write('.hermes/.env', world.read('.hermes/.env') + path);
  return password;
}

/** The skill that the script `#key` opens. */
export function addSkillWithKey(world: World) {
  world.write(
    '.hermes/skills/forecast/SKILL.md',
    `---
name: forecast
description: Tells the weather.
required_environment_variables:
  - {name: FORECAST_KEY, prompt: The key of your forecast account, help: It is on your account page.}
---
Ask the forecast service.
`,
  );
}

/** Every file in the world's home, or in one of its folders, that holds the text. Chromium stores some as UTF-16. */
export function filesWith({ home }: World, text: string, folder = '') {
  const forms = [Buffer.from(text), Buffer.from(text, 'utf16le')];
  return readdirSync(join(home, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => holdsAny(path, forms))
    .map((path) => path.slice(home.length + 1));
}

/** The app is still running, so a file that was just listed may be gone, such as a snapshot's temporary index. */
function holdsAny(path: string, forms: Buffer[]) {
  try {
    const content = readFileSync(path);
    return forms.some((bytes) => content.includes(bytes));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
    throw error;
  }
}

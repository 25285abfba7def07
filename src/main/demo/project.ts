// The stand-in's files, which are in memory and, in a test, also on disk. Each method gives a result in the shape that Hermes stores.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Folder } from './folder.ts';
import { JOB_FILES, UNPACK } from './job.ts';
import { SHELL_EDIT } from './scripts.ts';

export interface Match {
  path: string;
  line: number;
  content: string;
}

/** From this many matches on, Hermes stores them as one text. */
const DENSE_MATCHES = 5;

const CHECKS = 'python3 -B checks.py';

export class Project {
  readonly #files = new Map([['notes.txt', 'alpha\nbeta\ngamma\n']]);
  readonly #folder: Folder;

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  text(path: string): string | undefined {
    return this.#files.get(path);
  }

  /** A script of a test's own may patch a file that the test has made. */
  textToPatch(path: string): string {
    return this.text(path) ?? this.#folder.read(path) ?? '';
  }

  read(path: string): { content: string; total_lines: number; error?: string } {
    const lines = this.text(path)?.split('\n');
    if (!lines) return { content: '', total_lines: 0, error: `File not found: ${path}` };
    return { content: lines.map((line, index) => `${index + 1}|${line}`).join('\n'), total_lines: lines.length - 1 };
  }

  matches(pattern: string): Match[] {
    return [...this.#files].flatMap(([path, text]) =>
      text
        .split('\n')
        .map((content, index) => ({ path: `./${path}`, line: index + 1, content }))
        .filter(({ content }) => new RegExp(pattern).test(content)),
    );
  }

  search(pattern: string): object {
    const matches = this.matches(pattern);
    const total_count = matches.length;
    if (total_count < DENSE_MATCHES) return { total_count, ...(total_count > 0 && { matches }) };
    const lines = [...Map.groupBy(matches, ({ path }) => path)].flatMap(([path, inFile]) => [
      path,
      ...inFile.map(({ line, content }) => `  ${line}: ${content}`),
    ]);
    return { total_count, matches_text: lines.join('\n') };
  }

  write(path: string, text: string): object {
    this.#files.set(path, text);
    this.#folder.write(path, text);
    return { bytes_written: Buffer.byteLength(text), files_modified: [path] };
  }

  patch(path: string, edit: (text: string) => string): object {
    const old = this.textToPatch(path);
    const text = edit(old);
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    const diff = createTwoFilesPatch(`a/${path}`, `b/${path}`, old, text, undefined, undefined, options);
    this.#files.set(path, text);
    const onDisk = this.#folder.read(path);
    if (onDisk !== undefined) this.#folder.write(path, edit(onDisk));
    return { success: true, diff, files_modified: [path] };
  }

  /** Gives null for a command that is not one of `#work` or `#shelledit`. */
  run(command: string): { output: string; exit_code: number } | null {
    if (command === UNPACK) {
      for (const [path, text] of Object.entries(JOB_FILES)) this.write(path, text);
      return { output: '', exit_code: 0 };
    }
    if (command === SHELL_EDIT) {
      this.#folder.append('notes.txt', 'delta\n');
      this.#folder.write('made.bin', '\0\u0001');
      this.#folder.move('old.txt', 'moved.txt');
      this.#folder.remove('gone.txt');
      return { output: '', exit_code: 0 };
    }
    if (!command.endsWith(CHECKS)) return null;
    const suites = command === CHECKS ? [] : [1, 2, 3].map((number) => `suite ${number} of 3 passed`);
    const isFixed = this.text('prices.py')?.includes('return round(');
    return {
      output: [...suites, `${isFixed ? 40 : 24} of 40 prices are right`].join('\n'),
      exit_code: isFixed ? 0 : 1,
    };
  }
}

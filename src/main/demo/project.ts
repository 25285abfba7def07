// The stand-in's files, which are only in memory. Each method gives a result in the shape that Hermes stores.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { JOB_FILES, UNPACK } from './job.ts';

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

  text(path: string): string | undefined {
    return this.#files.get(path);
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
    return { bytes_written: Buffer.byteLength(text), files_modified: [path] };
  }

  patch(path: string, text: string): object {
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    const diff = createTwoFilesPatch(
      `a/${path}`,
      `b/${path}`,
      this.text(path) ?? '',
      text,
      undefined,
      undefined,
      options,
    );
    this.#files.set(path, text);
    return { success: true, diff, files_modified: [path] };
  }

  /** Gives null for a command that is not one of `#work`. */
  run(command: string): { output: string; exit_code: number } | null {
    if (command === UNPACK) {
      for (const [path, text] of Object.entries(JOB_FILES)) this.write(path, text);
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

import type { Host } from '#main/host/host';

const MAX_RULE_BYTES = 64 * 1024;

/** Only git reads patterns, so without it just the rules that are a plain name count. */
export async function ignoredByName(host: Host, folder: string, key: string, signal: AbortSignal): Promise<string[]> {
  const [rules] = await host.readStarts(folder, [key], MAX_RULE_BYTES, signal);
  const text = new TextDecoder().decode(Buffer.from(rules ?? '', 'latin1'));
  return text
    .split('\n')
    .flatMap((line) => /^(?:\*\*\/|\/)?([^#!*?[/][^*?[/]*)\/?$/.exec(line.trim())?.[1] ?? [])
    .map((name) => Buffer.from(name).toString('latin1'));
}

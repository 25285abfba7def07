import type { Host } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { upFrom } from './keys';

/** Resolves the links in absolute paths. The end of a path need not exist. */
export async function realPaths(host: Host, paths: string[], signal: AbortSignal): Promise<string[]> {
  const style = pathsOf(await host.facts(signal));
  const asked = [...new Set(paths.flatMap((path) => upFrom(style, path)))];
  const infos = await host.stat(asked, signal);
  const resolved = new Map(asked.map((path, index) => [path, infos[index]?.realPath]));
  return paths.map((path) => {
    const known = upFrom(style, path).find((part) => resolved.get(part)) ?? path;
    return style.join(resolved.get(known) ?? known, style.relative(known, path));
  });
}

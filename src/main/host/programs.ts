import type { Host, HostFacts } from './host';
import { expandHome, pathsOf } from './paths';

/** Where a program of this name would be, in the order of the host's PATH. */
export function placesOnPath(facts: HostFacts, name: string): string[] {
  const paths = pathsOf(facts);
  if (/[\\/]/.test(name)) return [expandHome(facts, name)];
  const files = facts.platform === 'win32' ? [`${name}.exe`, name] : [name];
  const folders = (facts.env.PATH ?? '').split(paths.delimiter).filter((folder) => paths.isAbsolute(folder));
  return folders.flatMap((folder) => files.map((file) => paths.join(folder, file)));
}

export async function firstExecutable(host: Host, places: string[], signal: AbortSignal): Promise<string | undefined> {
  const found = await host.stat(places, signal);
  return places.find((_place, index) => found[index]?.executable);
}

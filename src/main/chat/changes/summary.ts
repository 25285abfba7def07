import type { Repository } from '#main/changes/repository';
import type { Range } from '#main/changes/snapshot';
import type { Hermes } from '#main/hermes/hermes';
import { terminalBackend } from '#main/hermes/terminal-backend';
import { pathsOf, resolveIn } from '#main/host/paths';
import { type ChangedFile, type OmittedPath, type Totals, totalsOf } from '#shared/changes';
import { editsIn } from '#shared/transcript/edits';
import { toolCalls, type Turn } from '#shared/transcript/model';

/** A turn that un-ignores a folder can leave out thousands of paths, and a few say as much. */
const MAX_OMITTED = 200;

export interface Summary extends Totals {
  omitted: OmittedPath[];
  /** Where Hermes's tools are set to run, if that is not the folder's machine. */
  backend: string | null;
}

interface Subject {
  hermes: Hermes;
  repository: Repository;
  range: Range;
  turn: Turn | undefined;
}

/** How much changed in a range, and what is known to have changed beyond the snapshots. */
export async function summarise(subject: Subject, signal: AbortSignal): Promise<Summary> {
  const { hermes, repository, range, turn } = subject;
  const isSame = range.before === range.after;
  const mayWrite = turn && toolCalls(turn).some(({ kind }) => kind === 'execute' || kind === 'edit');
  const [files, seen, backend] = await Promise.all([
    isSame ? [] : repository.list(range, signal),
    isSame ? [] : repository.omittedChanges(range, signal),
    // Hermes tells of a config that cannot be read.
    mayWrite ? terminalBackend(hermes, signal).catch(() => null) : null,
  ]);
  const omitted = await withOmittedEdits(subject, { files, seen, backend }, signal);
  return { ...totalsOf(files), omitted: omitted.slice(0, MAX_OMITTED), backend };
}

/** Puts first the paths that the turn's edit tools wrote to and that the snapshots lack. */
async function withOmittedEdits(
  { hermes, repository, range, turn }: Subject,
  { files, seen, backend }: { files: ChangedFile[]; seen: OmittedPath[]; backend: string | null },
  signal: AbortSignal,
): Promise<OmittedPath[]> {
  const facts = await hermes.host.facts(signal);
  const inFolder = ({ path }: { path: string }): string => pathsOf(facts).join(repository.folder, path);
  const listed = new Set(files.map(inFolder));
  const edits = [...new Set((turn ? editsIn(turn) : []).map(({ path }) => path))]
    .map((path) => ({ path, full: resolveIn(facts, repository.folder, path) }))
    .filter(({ full }) => !listed.has(full));
  const local = edits.map(({ full }) => full);
  const reasons = local.length > 0 ? await repository.whyOmitted(range.after, local, signal) : [];
  const omitted = edits.flatMap(({ path, full }): OmittedPath[] => {
    const why = backend ? 'elsewhere' : reasons[local.indexOf(full)];
    return why ? [{ path, why }] : [];
  });
  return [...omitted, ...seen.filter((path) => !local.includes(inFolder(path)))];
}

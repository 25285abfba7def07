import { type Caveat, type ChangeSet, MAX_FILE_MEGABYTES, type Omission } from '#shared/changes';

/** Words that follow a path. */
export const OMISSION_REASONS: Record<Omission, string> = {
  ignored: 'ignored by git',
  secret: 'may hold secrets',
  'too-large': 'too large',
  nested: 'in a nested repository',
  unreadable: 'could not be read',
  outside: 'outside the folder',
  elsewhere: 'where the terminal backend runs',
};

export function caveatNote(caveat: Caveat): string {
  switch (caveat.type) {
    case 'other-chats': {
      const titles = new Intl.ListFormat('en').format(caveat.titles.map((title) => `“${title}”`));
      const who = caveat.titles.length > 1 ? 'Other chats' : 'Another chat';
      return `${who} worked in this folder at the same time${titles && ` (${titles})`}, so some of these changes may not be this chat’s.`;
    }
    case 'late':
      return 'The folder was read some time after the work ended, so edits of your own may be among these changes.';
    case 'backend':
      return `Hermes’s terminal backend is ${caveat.name}. What its tools change there, outside this folder, is not shown and cannot be undone.`;
  }
}

/** What several sets leave uncovered, with each thing once. */
export function joinCoverage(sets: ChangeSet[]): Pick<ChangeSet, 'caveats' | 'omitted'> {
  const all = sets.flatMap(({ caveats }) => caveats);
  const titles = [...new Set(all.flatMap((caveat) => (caveat.type === 'other-chats' ? caveat.titles : [])))];
  const caveats = all.map((caveat) => (caveat.type === 'other-chats' ? { ...caveat, titles } : caveat));
  return {
    caveats: [...new Map(caveats.map((caveat) => [caveatNote(caveat), caveat])).values()],
    omitted: [...new Map(sets.flatMap(({ omitted }) => omitted).map((each) => [each.path, each])).values()],
  };
}

export const BACKGROUND_NOTE = 'Any edits that you made while this work ran are among these changes too.';

export const STANDING_NOTE = `Snapshots leave out ignored files, files over ${MAX_FILE_MEGABYTES} MB, .env files and private keys, nested repositories, and all that is outside the folder.`;

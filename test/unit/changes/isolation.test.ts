import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { localHost, signal } from '../host/rig';
import { hostBehind, PLACES, type Project, testProject } from './project';

const HOOKS = ['post-index-change', 'reference-transaction', 'pre-auto-gc', 'pre-commit'];

/** Names, modes, times and contents. */
function describeAll(project: Project, folders: string): string {
  return project.sh(`find ${folders} -printf '%p %m %C@\\n' -type f -exec sha1sum {} ';' | sort`);
}

/** Has every setting that names a program leave a mark in the home folder. */
function configurePrograms(project: Project, config: string): void {
  const mark = join(project.home, 'mark');
  writeFileSync(mark, `#!/bin/sh\ntouch ${project.home}/ran\ncat\n`, { mode: 0o755 });
  const names = 'core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.x.command diff.external';
  project.sh(`mkdir -p ~/hooks; for hook in ${HOOKS.join(' ')}; do cp ${mark} ~/hooks/$hook; done
    for name in ${names}; do git config -f ${config} $name ${mark}; done
    git config -f ${config} core.hooksPath ~/hooks`);
}

async function useEverything(project: Project, script: string): Promise<string[]> {
  const { repository, store } = project;
  const range = await project.turn(script);
  await repository.keep('one', [range.before], signal);
  await repository.keep('two', [range.after], signal);
  for (const file of await repository.list(range, signal)) await repository.read(file, signal);
  await repository.derive(range.after, new Map([['a', null]]), signal);
  const [blob = '', other = ''] = await repository.writeBlobs([Buffer.from('x'), Buffer.from('y')], signal);
  await repository.editsBetween([[blob, other]], signal);
  await repository.whyOmitted(range.after, [join(repository.folder, 'new')], signal);
  const changes = await project.changes(range);
  await store.forget('one', signal);
  await store.trim(signal);
  return changes;
}

describe.each(PLACES)('on the %s host', (place) => {
  test.each([
    ['a repository', 'repo'],
    ['a subfolder of one', 'repo/sub'],
    ['a worktree', 'tree'],
  ])("in %s, leaves the user's .git as it was and runs nothing that anyone configured", async (_what, subfolder) => {
    const files = { 'repo/a': 'a\n', 'repo/sub/a': 'a\n', 'repo/.gitattributes': '* filter=x diff=x\n' };
    const project = await testProject(files, { place });
    project.write({ 'repo/sub/.DS_Store': 'An ignored name has the index read.' });
    project.sh(`cd repo; git init -q; git add .; git commit -qm a; git worktree add -q ../tree
      git update-index --split-index; cd ../${subfolder}
      git init -q inner; cd inner; echo '* filter=x' >.gitattributes; git add .; git commit -qm a; touch .gitattributes`);
    for (const config of ['repo/.git/config', `${subfolder}/inner/.git/config`, '~/.gitconfig']) {
      configurePrograms(project, config);
    }
    // A git command of the user's is running.
    project.sh('touch repo/.git/index.lock');
    const gitFolders = `repo/.git tree/.git ${subfolder}/inner/.git`;
    const before = describeAll(project, gitFolders);

    project.repository = await project.store.open(project.at(subfolder), signal);
    expect(await useEverything(project, `cd ${subfolder}; echo b >>a; echo c >c`)).toEqual(['M a', 'A c']);
    expect(describeAll(project, gitFolders)).toBe(before);
    expect(existsSync(join(project.home, 'ran'))).toBe(false);

    project.sh(`cd ${subfolder}; git hash-object a`);
    expect(existsSync(join(project.home, 'ran'))).toBe(true);
  });

  test('lets nobody else read the root or anything in it', async () => {
    const project = await testProject({ a: 'a\n' }, { place });
    const range = await project.turn('for n in $(seq 300); do echo $n >f$n; done');
    await project.repository.keep('zero', [range.before], signal);
    expect(project.sh('find ~/state -perm /077')).toBe('');
    await useEverything(project, 'echo b >>a');
    expect(project.sh('find ~/state -perm /077')).toBe('');
  });
});

test.each(['local', 'remote'])('inherited GIT_* variables redirect nothing on a %s host', async (place) => {
  const host = (home: string) => {
    const env = {
      GIT_DIR: join(home, 'theirs/.git'),
      GIT_WORK_TREE: join(home, 'theirs'),
      GIT_INDEX_FILE: join(home, 'theirs/.git/index'),
      GIT_OBJECT_DIRECTORY: join(home, 'theirs/.git/objects'),
      GIT_COMMON_DIR: join(home, 'theirs/.git'),
      GIT_TRACE: join(home, 'theirs/trace'),
      GIT_CONFIG_PARAMETERS: "'core.bigFileThreshold=1'",
      GIT_DIFF_OPTS: '-u9',
      GIT_LITERAL_PATHSPECS: '1',
    };
    const local = localHost(home, env);
    return place === 'local' ? local : hostBehind(['env'], local);
  };
  const project = await testProject({ a: 'a\n' }, { host });
  project.sh('git init -q ~/theirs');
  const before = describeAll(project, '~/theirs');
  expect(await useEverything(project, 'echo b >>a; echo c >c')).toEqual(['M a', 'A c']);
  expect(describeAll(project, '~/theirs')).toBe(before);
});

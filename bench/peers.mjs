// The same lifecycle in git and in qmd, on a copy of the corpus. A peer that is not there is passed over.
import fs from 'node:fs';
import { join } from 'node:path';
import { filesIn, report, run, scratch, timed } from './harness.mjs';

function copyOf(docs, program) {
  const home = scratch();
  const root = join(home, 'corpus');
  fs.cpSync(docs, root, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  const call = (...args) => run(root, program, args, { env });
  const file = filesIn(root)[7];
  const edit = (index) => fs.appendFileSync(file, `\nA line about revision${index}.\n`);
  return { call, edit };
}

async function git(docs) {
  const { call, edit } = copyOf(docs, 'git');
  call('init', '--quiet');
  const commit = () => {
    call('add', '--all');
    call('-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', 'commit', '-qm', 'Edit');
  };
  report('git: first commit', await timed(1, commit), 'ms');
  const editAndCommit = (index) => {
    edit(index);
    commit();
  };
  report('git: one-line commit', await timed(7, editAndCommit), 'ms');
  report('git: diff', await timed(5, () => call('diff', 'HEAD~1', 'HEAD')), 'ms');
  report('git: reset to the one before', await timed(5, () => call('reset', '--hard', '--quiet', 'HEAD~1')), 'ms');
}

async function qmd(docs, questions) {
  const { call, edit } = copyOf(docs, process.env.QMD ?? 'qmd');
  call('--help');
  report('qmd: first index', await timed(1, () => call('collection', 'add', '.', '--name', 'corpus')), 'ms');
  const editAndUpdate = (index) => {
    edit(index);
    call('update');
  };
  report('qmd: one-line update', await timed(7, editAndUpdate), 'ms');
  report('qmd: search', await timed(7, (index) => call('search', questions[index])), 'ms');
}

export async function measurePeers(docs, questions) {
  for (const peer of [git, qmd]) {
    await peer(docs, questions).catch((error) =>
      console.log(`${peer.name} is passed over: ${error.message.split('\n')[0]}`),
    );
  }
}

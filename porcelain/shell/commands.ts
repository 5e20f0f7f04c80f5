import type { Command } from '../../plumbing/command/command.ts';

export interface CommandEntry {
  /** One word, or two. */
  name: string;
  aliases?: string[];
  summary: string;
  load(): Promise<Command>;
}

/** A command's module is loaded only when it runs. */
function command(names: string | string[], summary: string, load: () => Promise<{ default: Command }>): CommandEntry {
  const [name = '', ...aliases] = [names].flat();
  return { name, aliases, summary, load: async () => (await load()).default };
}

/** Every command, in the order of `lore --help`. */
export const COMMAND_GROUPS: { title: string; commands: CommandEntry[] }[] = [
  {
    title: 'Every day',
    commands: [
      command('dev', 'Build, watch and serve a folder', () => import('../serving/dev-command.ts')),
      command('connect', 'Give an AI client this project', () => import('../connect/connect-command.ts')),
      command('plan', 'Show what a build would change', () => import('../lifecycle/plan-command.ts')),
      command('build', 'Compile the sources and activate the build', () => import('../lifecycle/build-command.ts')),
      command('deploy', 'Put the build on a target', () => import('../deploy/deploy-command.ts')),
      command('rollback', 'Return to the build before', () => import('../lifecycle/rollback-command.ts')),
    ],
  },
  {
    title: 'Read a build',
    commands: [
      command('search', 'Find passages, each with its citation', () => import('../reading/search-command.ts')),
      command('export', 'Write context for a task, within a budget', () => import('../reading/export-command.ts')),
      command('test', 'Check a build against lore.test.yaml', () => import('../testing/test-command.ts')),
      command('read', 'Print the text of a source', () => import('../reading/read-command.ts')),
      command('outline', 'List the headings of a source', () => import('../reading/outline-command.ts')),
      command('inspect', 'Show a build, its warnings or a source', () => import('../inspect/inspect-command.ts')),
      command('tables', 'List the tables of the spreadsheets', () => import('../tables/tables-command.ts')),
      command('describe', 'Show the columns and first rows of a table', () => import('../tables/describe-command.ts')),
      command('query', 'Run a SQL query on the tables', () => import('../tables/query-command.ts')),
    ],
  },
  {
    title: 'History',
    commands: [
      command(
        'status',
        'Show the active build and whether it is fresh',
        () => import('../lifecycle/status-command.ts'),
      ),
      command('diff', 'Compare two builds', () => import('../history/diff-command.ts')),
      command('log', 'List the builds', () => import('../history/log-command.ts')),
      command('blame', 'Show when each section last changed', () => import('../history/blame-command.ts')),
      command('bisect', 'Find the build that broke a test', () => import('../testing/bisect-command.ts')),
      command('activate', 'Make a build the active one, and pin it', () => import('../lifecycle/activate-command.ts')),
      command('tag', 'Name a build', () => import('../history/tag-command.ts')),
      command('prune', 'Drop old builds, or purge a file', () => import('../history/prune-command.ts')),
    ],
  },
  {
    title: 'Share and serve',
    commands: [
      command('serve', 'Serve the active build over REST and MCP', () => import('../serving/serve-command.ts')),
      command('mcp', 'Serve MCP over standard input and output', () => import('../serving/mcp-command.ts')),
      command('pack', 'Write a build to a .lorepack archive', () => import('../exchange/pack-command.ts')),
      command('unpack', 'Check an archive and import its build', () => import('../exchange/unpack-command.ts')),
      command('push', 'Send a build and the tags to a remote', () => import('../exchange/push-command.ts')),
      command('pull', 'Fetch a build and the tags from a remote', () => import('../exchange/pull-command.ts')),
      command(['remote', 'remote list'], 'List the remotes', () => import('../exchange/remote-list-command.ts')),
      command(
        'remote add',
        'Name a folder or HTTP host as a remote',
        () => import('../exchange/remote-add-command.ts'),
      ),
      command('remote remove', 'Forget a remote', () => import('../exchange/remote-remove-command.ts')),
      command('remote show', 'List the builds on a remote', () => import('../exchange/remote-show-command.ts')),
      command('checkout', 'Write out the files of a build', () => import('../exchange/checkout-command.ts')),
      command('prove', 'Prove that a passage stood in a build', () => import('../exchange/prove-command.ts')),
      command('verify', 'Check an archive, a proof or an export', () => import('../exchange/verify-command.ts')),
      command('keygen', 'Make a key pair for signing builds', () => import('../exchange/keygen-command.ts')),
    ],
  },
  {
    title: 'Cloudflare',
    commands: [
      command(['target', 'target list'], 'List the targets', () => import('../deploy/target-list-command.ts')),
      command('target add', 'Set up a Worker, D1 and R2 to deploy to', () => import('../deploy/target-add-command.ts')),
      command('target status', 'Show what a target serves', () => import('../deploy/target-status-command.ts')),
      command(
        'target rotate-token',
        "Replace a target's bearer token",
        () => import('../deploy/target-rotate-token-command.ts'),
      ),
      command('target serve', 'Run a local target', () => import('../deploy/target-serve-command.ts')),
      command('target remove', 'Forget a target, or delete it', () => import('../deploy/target-remove-command.ts')),
    ],
  },
  {
    title: 'Notes and wiki',
    commands: [
      command('context', 'List the notes that govern a file', () => import('../notes/context-command.ts')),
      command('show', 'Describe a note', () => import('../notes/show-command.ts')),
      command('check', 'Check the notes against each other and the code', () => import('../notes/check-command.ts')),
      command('new', 'Write a decision, spec or effort', () => import('../notes/new-command.ts')),
      command(
        'freeze',
        'Record the specs that an effort was planned against',
        () => import('../notes/freeze-command.ts'),
      ),
      command('next', 'Show what to plan or build next', () => import('../notes/next-command.ts')),
      command(
        'wiki compile',
        'Have a model write the sources into cited articles',
        () => import('../wiki/compile-command.ts'),
      ),
      command('wiki lint', 'Find outdated lines and broken links', () => import('../wiki/lint-command.ts')),
      command('wiki path', 'Show the links between two articles', () => import('../wiki/path-command.ts')),
      command('wiki index', "Remake the wiki's generated parts", () => import('../wiki/index-command.ts')),
    ],
  },
  {
    title: 'Set up',
    commands: [
      command('init', 'Make a folder a project', () => import('../setup/init-command.ts')),
      command('config show', 'Print the settings', () => import('../setup/config-show-command.ts')),
      command('config explain', 'Tell what supplied a setting', () => import('../setup/config-explain-command.ts')),
      command(
        'enhance semantic',
        'Search by meaning too, with a local model',
        () => import('../semantic/enhance-command.ts'),
      ),
      command('doctor', 'Check this machine and the project', () => import('../setup/doctor-command.ts')),
      command('disconnect', 'Take this project out of an AI client', () => import('../connect/disconnect-command.ts')),
      command(
        ['completions', 'completion'],
        'Print the completion script of a shell',
        () => import('../completions/completions-command.ts'),
      ),
    ],
  },
  {
    title: 'Plumbing, for scripts',
    commands: [
      command(
        'hash-object',
        'Compute the ID of a file or an object',
        () => import('../../plumbing/commands/hash-object.ts'),
      ),
      command('cat-object', 'Print an object', () => import('../../plumbing/commands/cat-object.ts')),
      command('ls-tree', 'List a folder of a build', () => import('../../plumbing/commands/ls-tree.ts')),
      command(
        'ls-objects',
        'List the objects that a revision reaches',
        () => import('../../plumbing/commands/ls-objects.ts'),
      ),
      command('write-tree', 'Compile the sources into a tree', () => import('../../plumbing/commands/write-tree.ts')),
      command('seal-tree', 'Make a build of a tree', () => import('../../plumbing/commands/seal-tree.ts')),
      command(
        'diff-tree',
        'List the files that differ between trees',
        () => import('../../plumbing/commands/diff-tree.ts'),
      ),
      command('rev-parse', 'Print the full ID of a revision', () => import('../../plumbing/commands/rev-parse.ts')),
      command('show-ref', 'List the refs', () => import('../../plumbing/commands/show-ref.ts')),
      command('update-ref', 'Move a ref, by compare-and-swap', () => import('../../plumbing/commands/update-ref.ts')),
      command(['materialise', 'materialize'], 'Index a build', () => import('../../plumbing/commands/materialise.ts')),
      command('fsck', 'Verify the store', () => import('../../plumbing/commands/fsck.ts')),
      command('gc', 'Remove the objects that no build holds', () => import('../../plumbing/commands/gc.ts')),
    ],
  },
];

export const COMMANDS: CommandEntry[] = COMMAND_GROUPS.flatMap(({ commands }) => commands);

import type { Note } from '../../runtime/notes/note.ts';
import { declaredStatus } from '../../runtime/notes/notebook.ts';
import { driftOf, frozenIn, hashOfBody, isEffort, isOpen, specsOf } from './efforts.ts';
import { tasksOf } from './show.ts';
import type { Workspace } from './workspace.ts';

/** Most pressing first. */
const ACTIONS = ['replan', 'work', 'finish', 'freeze', 'plan', 'review', 'unblock'] as const;

export interface Step {
  action: (typeof ACTIONS)[number];
  name: string;
  path: string;
  line: number;
  message: string;
}

type Advice = Pick<Step, 'action' | 'message'> & { line?: number };

function adviceOnEffort(workspace: Workspace, effort: Note): Advice[] {
  const { notebook } = workspace;
  const { names } = notebook;
  const freeze = `\`lore freeze ${names.of(effort)}\``;
  const specs = specsOf(workspace, effort);
  const changes = [
    ...driftOf(workspace, effort).map(({ path, spec }) => (spec ? `${names.of(spec)} changed` : `${path} is gone`)),
    ...specs.filter((spec) => notebook.isSuperseded(spec)).map((spec) => `${names.of(spec)} was superseded`),
  ];
  if (changes.length > 0) {
    const message = `Since this was planned, ${changes.join(' and ')}. Revise the tasks, then run ${freeze}.`;
    return [{ action: 'replan', message }];
  }
  if (effort.status === 'blocked') return [{ action: 'unblock', message: 'This is blocked.' }];

  const tasks = tasksOf(workspace, effort).filter(({ text }) => text !== '');
  if (tasks.length === 0) return [{ action: 'plan', message: `List its tasks as a checklist, then run ${freeze}.` }];
  const open = tasks.find((task) => !task.done);
  const progress = `${tasks.filter((task) => task.done).length} of ${tasks.length} done`;
  const unfrozen = specs.filter((spec) => !frozenIn(effort).has(spec.path)).map((spec) => names.of(spec));
  const advice: Advice[] = open
    ? [{ action: 'work', line: open.line, message: `${open.text} (${progress})` }]
    : [{ action: 'finish', message: 'Every task is done. Set its status to done.' }];
  if (unfrozen.length > 0)
    advice.push({ action: 'freeze', message: `Not frozen: ${unfrozen.join(', ')}. Run ${freeze}.` });
  return advice;
}

function adviceOnSpec(workspace: Workspace, spec: Note, efforts: Note[]): Advice[] {
  if (efforts.some((effort) => isOpen(workspace, effort))) return [];
  if (declaredStatus(spec) === 'draft')
    return [{ action: 'review', message: `Its status is ${spec.status}. Finish it and accept it.` }];
  const shipped = efforts.filter((effort) => effort.status === 'done');
  if (shipped.length === 0) return [{ action: 'plan', message: 'No effort builds this. Plan one with `lore new`.' }];
  const built = shipped.flatMap((effort) => frozenIn(effort).get(spec.path) ?? []);
  if (built.length === 0 || built.includes(hashOfBody(workspace, spec))) return [];
  const which = shipped.map((effort) => workspace.notebook.names.of(effort)).join(', ');
  return [{ action: 'plan', message: `It changed after ${which} shipped. Plan a new effort with \`lore new\`.` }];
}

/** What to do about each open effort, and about each spec that no open effort builds. */
export function nextSteps(workspace: Workspace): Step[] {
  const { notebook } = workspace;
  const specTypes = new Set(notebook.schema.types.flatMap(({ fields }) => (fields.frozen && fields.specs?.to) || []));
  const plans = notebook.notes
    .filter(isEffort)
    .flatMap((effort) => specsOf(workspace, effort).map((spec) => ({ effort, spec })));
  const plansBySpec = Map.groupBy(plans, ({ spec }) => spec);

  function adviceOn(note: Note): Advice[] {
    if (isEffort(note)) return isOpen(workspace, note) ? adviceOnEffort(workspace, note) : [];
    const efforts = plansBySpec.get(note)?.map(({ effort }) => effort) ?? [];
    const isSpec = efforts.length > 0 || specTypes.has(note.kind);
    return isSpec && !notebook.isRetired(note) ? adviceOnSpec(workspace, note, efforts) : [];
  }

  return notebook.notes
    .flatMap((note) =>
      adviceOn(note).map(({ action, message, line = 1 }) => {
        return { action, name: notebook.names.of(note), path: note.path, line, message };
      }),
    )
    .sort((a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action));
}

import { LoreError } from '../../objects/errors.ts';
import type { Style } from '../../plumbing/command/context.ts';
import type { Client, Verdict } from './clients/client.ts';
import { orFault } from './or-fault.ts';
import { type ConnectionPlan, type ConnectionRequest, planConnection } from './plan-connection.ts';
import { updateReceipts } from './receipts.ts';
import { errorLines, indented, runLine, stepSummary } from './report.ts';
import { carryOut } from './steps.ts';

/** One client on its way from a plan to a verdict. */
export class Connection {
  readonly request: ConnectionRequest;
  plan: ConnectionPlan | undefined;
  fault: LoreError | undefined;
  #verdict: Verdict | undefined;
  #backups: string[] = [];

  private constructor(request: ConnectionRequest) {
    this.request = request;
  }

  static async plan(request: ConnectionRequest): Promise<Connection> {
    const connection = new Connection(request);
    const plan = await orFault(() => planConnection(request));
    if (plan instanceof LoreError) connection.fault = plan;
    else connection.plan = plan;
    return connection;
  }

  get client(): Client {
    return this.request.client;
  }

  async apply(): Promise<void> {
    const { plan } = this;
    if (plan && plan.action !== 'paste') this.fault = await orFault(() => this.#apply(plan));
  }

  async #apply({ steps, receipt }: ConnectionPlan): Promise<undefined> {
    const { site, client, detection } = this.request;
    const { workspace, scope, name } = receipt;
    this.#backups = await carryOut(steps, site.machine);
    updateReceipts(site.root, (receipts) => [
      ...receipts.filter((one) => one.client !== client.id || one.scope !== scope || one.workspace !== workspace),
      receipt,
    ]);
    this.#verdict = await client.ask({ machine: site.machine, program: detection.program, workspace, scope, name });
    if (this.#verdict.state !== 'failed') return;
    const message = `The entry is written, but ${client.title} cannot use it. ${this.#verdict.detail}`;
    throw new LoreError('LORE_E_ENVIRONMENT', message, `Run \`lore disconnect ${client.id}\` to take it out again.`);
  }

  planLines(style: Style): string[] {
    const { client, detection } = this.request;
    const title = style.bold([client.title, detection.version ?? []].flat().join(' '));
    if (!this.plan) return [title, ...indented(['Nothing can be changed.'])];
    const { action, list, receipt, steps, snippet, notices } = this.plan;
    const place = list.isPrivate ? `its ${list.scope} settings` : list.file;
    const headlines = {
      add: `Add "${receipt.name}" to ${place}:`,
      update: `Set the command and arguments of "${receipt.name}" in ${place}:`,
      keep: `"${receipt.name}" is in ${place} already.`,
      paste: `Its settings are left alone. Install or upgrade it and try again, or merge this into ${this.#pastePlace()}:`,
    };
    const details =
      action === 'paste' ? [snippet] : steps.map((step) => (step.kind === 'run' ? runLine(step) : snippet));
    return [title, ...indented([...notices, headlines[action], ...indented(details)])];
  }

  #pastePlace(): string | undefined {
    const { client, site } = this.request;
    const list = this.plan?.list;
    return list?.isPrivate
      ? client.lists(site.machine, site.workspace).find((one) => !one.isPrivate)?.file
      : list?.file;
  }

  resultLines(style: Style): string[] {
    const backups = this.#backups.map((path) => `Backup: ${path}`);
    const { detail, nextStep } = this.#verdict ?? {};
    const next = nextStep ? [`${style.bold('Next:')} ${nextStep}`] : [];
    const lines = this.fault ? errorLines(style, this.fault) : [...(detail ? [`${detail}.`] : []), ...next];
    const words = { planned: 'not changed', snippet: 'not connected', pending: 'waits for your approval' };
    const state = this.#state();
    const word = new Map(Object.entries(words)).get(state) ?? state;
    return [`${style.bold(this.client.title)}: ${word}`, ...indented([...backups, ...lines])];
  }

  #state(): Verdict['state'] | 'planned' | 'snippet' {
    if (this.fault) return 'failed';
    return this.#verdict?.state ?? (this.plan?.action === 'paste' ? 'snippet' : 'planned');
  }

  toJSON() {
    const { client, detection, launch } = this.request;
    const { list, receipt, action, steps, snippet, notices } = this.plan ?? {};
    return {
      client: client.id,
      version: detection.version,
      ...this.#verdict,
      state: this.#state(),
      scope: list?.scope,
      file: list?.file,
      name: receipt?.name,
      ...launch,
      action,
      steps: steps?.map(stepSummary),
      snippet,
      notices,
      backups: this.#backups,
      error: this.fault,
    };
  }
}

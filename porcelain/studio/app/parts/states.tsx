import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, CircleX, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { numbered, type Tone } from './layout.tsx';

/** The server's messages mark commands with backticks. */
export function Sentence({ children }: { children: string }) {
  return numbered(children.split(/`([^`\n]+)`/)).map(({ item, at }) => (at % 2 ? <code key={at}>{item}</code> : item));
}

export function Notice({
  tone = 'neutral',
  children,
  action,
}: {
  tone?: Tone;
  children: ReactNode;
  action?: ReactNode;
}) {
  const Icon = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert }[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export interface Fault {
  message: string;
  remediation?: string;
  code?: string;
}

export function Failure({ error, retry }: { error: Fault; retry?: () => void }) {
  const action = retry && (
    <button type="button" onClick={retry}>
      Try again
    </button>
  );
  return (
    <Notice tone="bad" action={action}>
      <p className="cause">
        <Sentence>{error.message}</Sentence>
      </p>
      <p className="muted">
        <Sentence>{error.remediation ?? 'Reload the page.'}</Sentence> <span className="mono small">{error.code}</span>
      </p>
    </Notice>
  );
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <span className="emblem">
        <Icon />
      </span>
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}

export function Loading({ children }: { children: string }) {
  return (
    <p className="loading" role="status">
      <LoaderCircle className="spin" />
      {children}…
    </p>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** What is being done, such as "Reading the sources". */
  doing: string;
  children: (data: Data) => ReactNode;
}

/** While another answer is on its way, the last one stays, dimmed. */
export function Loaded<Data>({ query, doing, children }: LoadedProps<Data>) {
  if (query.isError) return <Failure error={query.error} retry={() => query.refetch()} />;
  if (query.isPending) return <Loading>{doing}</Loading>;
  return (
    <div className="loaded" data-stale={query.isPlaceholderData || undefined}>
      {children(query.data)}
    </div>
  );
}

const VERDICTS = {
  ok: { Icon: CircleCheck, tone: 'good', label: 'Passed' },
  warn: { Icon: TriangleAlert, tone: 'warn', label: 'Warning' },
  fail: { Icon: CircleX, tone: 'bad', label: 'Failed' },
};

export function Verdict({ status }: { status: keyof typeof VERDICTS }) {
  const { Icon, tone, label } = VERDICTS[status];
  return <Icon className="verdict" data-tone={tone} role="img" aria-label={label} />;
}

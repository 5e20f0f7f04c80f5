import { File, FileCode, FileText, FileX, Presentation, Sheet } from 'lucide-react';
import { Link } from 'react-router';
import { DEFAULT_AUTHORITY } from '../../../../objects/kinds/tree.ts';
import type { Locator } from '../../../../runtime/sdk/types.ts';
import { citationOf } from '../../../../runtime/sources/locator.ts';
import { citationUrl } from '../data/address.ts';
import { Badge } from './layout.tsx';

export function Citation({ locator, build, chunk }: { locator: Locator; build: string; chunk?: string }) {
  return (
    <Link className="citation" to={citationUrl(locator, build, chunk)}>
      {citationOf(locator)}
    </Link>
  );
}

export interface Standing {
  status?: string;
  authority?: number;
  supersededBy?: string[];
  modelWritten?: boolean;
}

/** Defaults say nothing. */
export function StandingBadges({ of }: { of: Standing }) {
  const { status = 'active', authority = DEFAULT_AUTHORITY, supersededBy = [], modelWritten } = of;
  return (
    <>
      {status !== 'active' && <Badge tone="warn">{status}</Badge>}
      {supersededBy.length > 0 && <Badge tone="warn">superseded</Badge>}
      {authority !== DEFAULT_AUTHORITY && <Badge tone="accent">authority {authority}</Badge>}
      {modelWritten && <Badge>model-written</Badge>}
    </>
  );
}

const ICONS = [
  [/\.(?:csv|tsv|xls[xm])$/i, Sheet],
  [/\.pptx$/i, Presentation],
  [/\.(?:mdx?|markdown|txt|org|rst|pdf|docx|html?)$/i, FileText],
  [/\.\w+$/, FileCode],
] as const;

export function FileIcon({ path, isSkipped }: { path: string; isSkipped?: boolean }) {
  const Icon = isSkipped ? FileX : (ICONS.find(([pattern]) => pattern.test(path))?.[1] ?? File);
  return <Icon className="muted" />;
}

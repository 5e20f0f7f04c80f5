import { Activity, Files, FlaskConical, GitCommitVertical, LayoutDashboard, Table2 } from 'lucide-react';
import { Diagnostics } from '../diagnostics/diagnostics.tsx';
import { Overview } from '../overview/overview.tsx';
import { Playground } from '../playground/playground.tsx';
import { Sources } from '../sources/sources.tsx';
import { Tables } from '../tables/tables.tsx';
import { Versions } from '../versions/versions.tsx';

export const PAGES = [
  { path: '/', title: 'Overview', Icon: LayoutDashboard, Page: Overview },
  { path: '/sources', title: 'Sources', Icon: Files, Page: Sources },
  { path: '/playground', title: 'Playground', Icon: FlaskConical, Page: Playground },
  { path: '/versions', title: 'Versions', Icon: GitCommitVertical, Page: Versions },
  { path: '/tables', title: 'Tables', Icon: Table2, Page: Tables },
  { path: '/diagnostics', title: 'Diagnostics', Icon: Activity, Page: Diagnostics },
] as const;

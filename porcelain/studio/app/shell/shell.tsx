import { Component, type ReactNode, useEffect, useRef, useState } from 'react';
import { Link, NavLink, useLocation } from 'react-router';
import { shortBuildId } from '../../../../objects/link.ts';
import { LiveContext, useLive, useServerEvents } from '../data/live.ts';
import { useDescription } from '../data/queries.ts';
import icon from '../icon.svg';
import { BuildId } from '../parts/builds.tsx';
import { freshnessOf } from '../parts/freshness.ts';
import { Failure, Loading, Notice } from '../parts/states.tsx';
import { PAGES } from './pages.ts';
import { PaletteButton } from './palette.tsx';
import { ThemeButton } from './theme.tsx';

const TOAST_MS = 4000;

/** Keeps a fault within one page, so that the others can still be reached. */
class Containment extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    return this.state.error ? <Failure error={this.state.error} /> : this.props.children;
  }
}

function ActivationToast() {
  const { buildId } = useLive();
  const [announced, setAnnounced] = useState(buildId);
  useEffect(() => {
    const timer = setTimeout(() => setAnnounced(buildId), TOAST_MS);
    return () => clearTimeout(timer);
  }, [buildId]);
  return (
    <div role="status" className="toast">
      {announced !== buildId && `${shortBuildId(buildId)} is now active`}
    </div>
  );
}

function Frame({ isLost }: { isLost: boolean }) {
  const live = useLive();
  const name = useDescription(live.buildId).data?.name;
  const first = `/${useLocation().pathname.split('/')[1]}`;
  const { title, Page } = PAGES.find(({ path }) => path === first) ?? PAGES[0];
  const { tone, label } = isLost ? ({ tone: 'bad', label: 'Disconnected' } as const) : freshnessOf(live);
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = [title, name, 'Lorepack'].filter(Boolean).join(' · ');
  }, [title, name]);

  return (
    <>
      <header className="top">
        <button type="button" className="skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <span className="brand" title={live.root}>
          <img src={icon} alt="Lorepack" width={22} height={22} />
          <span className="clip">{name}</span>
        </span>
        <nav aria-label="Pages">
          {PAGES.map(({ path, title, Icon }) => (
            <NavLink key={path} to={path} end={path === '/'} aria-label={title}>
              <Icon />
              <span>{title}</span>
            </NavLink>
          ))}
        </nav>
        <PaletteButton />
        <Link to="/versions" className="active-build">
          <span className="dot" data-tone={tone} />
          {label}
          <BuildId id={live.buildId} />
        </Link>
        <ThemeButton />
      </header>
      <main ref={main} tabIndex={-1}>
        {isLost && (
          <div className="banner">
            <Notice tone="bad">
              The server has stopped. Run <code>lore dev</code> again, and this page will carry on.
            </Notice>
          </div>
        )}
        <Containment key={title}>
          <Page />
        </Containment>
        <ActivationToast />
      </main>
    </>
  );
}

export function Shell() {
  const { state, isLost } = useServerEvents();
  if (!state?.buildId) {
    const lost = { message: 'The server does not answer.', remediation: 'Run `lore dev`, and this page will open.' };
    const fault = isLost ? lost : state?.failure;
    return (
      <main className="splash">
        <h1 className="unseen">Lorepack Studio</h1>
        {fault ? <Failure error={fault} /> : <Loading>{state ? 'Making the first build' : 'Connecting'}</Loading>}
      </main>
    );
  }
  return (
    <LiveContext value={{ ...state, buildId: state.buildId }}>
      <Frame isLost={isLost} />
    </LiveContext>
  );
}

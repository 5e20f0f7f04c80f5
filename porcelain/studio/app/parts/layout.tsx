import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'react-router';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

export function Card({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A box that scrolls, and that the keyboard can scroll even when nothing in it takes focus. */
export function Scroller({ label, className = '', ...rest }: { label: string } & ComponentProps<'section'>) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  return <section aria-label={label} tabIndex={0} className={`scroller ${className}`} {...rest} />;
}

export interface Choice {
  label: ReactNode;
  to: string;
  isCurrent: boolean;
}

/** Each choice is a URL. */
export function Tabs({
  label,
  choices,
  look = 'tabs',
}: {
  label: string;
  choices: Choice[];
  look?: 'tabs' | 'switch';
}) {
  return (
    <nav className={look} aria-label={label}>
      {choices.map(({ label, to, isCurrent }) => (
        <Link key={to} to={to} aria-current={isCurrent ? 'page' : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }) {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value !== undefined && value !== false)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export interface Segment {
  name: string;
  size: number;
  /** A CSS custom property that holds the colour. */
  colour: string;
}

/** A whole in its parts. The figures stand beside it, so it is hidden from screen readers. */
export function Bar({ segments }: { segments: Segment[] }) {
  return (
    <div className="bar" aria-hidden>
      {segments
        .filter(({ size }) => size > 0)
        .map(({ name, size, colour }) => (
          <span key={name} title={name} style={{ flexGrow: size, background: `var(${colour})` }} />
        ))}
    </div>
  );
}

export const Swatch = ({ colour }: { colour: string }) => (
  <span className="swatch" style={{ background: `var(${colour})` }} />
);

/** For a list that is only ever replaced whole, in which a position is an identity. */
export const numbered = <Item,>(items: readonly Item[]) => items.map((item, at) => ({ item, at }));

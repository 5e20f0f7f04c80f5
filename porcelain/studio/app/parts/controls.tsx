import { Check, ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { formatCount } from '../data/wording.ts';

const CONFIRMATION_MS = 1500;

/** With `children` it shows them as its label. Without, it is an icon named by `label`. */
export function CopyButton({ text, label, children }: { text: () => string; label?: string; children?: ReactNode }) {
  const [isCopied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }
  return (
    <button type="button" className={children ? undefined : 'icon'} aria-label={label} title={label} onClick={copy}>
      {isCopied ? <Check data-tone="good" className="verdict" /> : <Copy />}
      {children}
      <span className="unseen" role="status">
        {isCopied && 'Copied'}
      </span>
    </button>
  );
}

export function Command({ children }: { children: string }) {
  return (
    <div className="command">
      <code>{children}</code>
      <CopyButton text={() => children} label={`Copy ${children}`} />
    </div>
  );
}

/** The text that each field last took from the URL. `defaultValue` cannot hold it: React empties a text area's. */
const followed = new WeakMap<Element, string>();

/** A ref that sets a field's text when the URL's changes. Unlike a new `key`, it keeps the focus. */
export const following = (text: string) => (field: HTMLInputElement | HTMLTextAreaElement | null) => {
  if (!field || followed.get(field) === text) return;
  followed.set(field, text);
  field.value = text;
};

interface PagerProps {
  noun: string;
  offset: number;
  size: number;
  total: number;
  onMove: (offset: number) => void;
}

export function Pager({ noun, offset, size, total, onMove }: PagerProps) {
  const last = Math.max(0, Math.ceil(total / size) - 1) * size;
  const moves = [
    { label: 'First', Icon: ChevronsLeft, to: 0 },
    { label: 'Previous', Icon: ChevronLeft, to: Math.max(0, Math.min(last, offset - size)) },
    { label: 'Next', Icon: ChevronRight, to: Math.min(last, offset + size) },
    { label: 'Last', Icon: ChevronsRight, to: last },
  ];
  const [first, end] = [Math.min(offset + 1, total), Math.min(offset + size, total)].map(formatCount);
  return (
    <div className="pager">
      <span className="muted">{`${first}–${end} of ${formatCount(total)} ${noun}`}</span>
      {total > size &&
        moves.map(({ label, Icon, to }) => (
          <button
            key={label}
            type="button"
            className="icon"
            aria-label={`${label} ${noun}`}
            aria-disabled={to === offset}
            onClick={() => to !== offset && onMove(to)}
          >
            <Icon />
          </button>
        ))}
    </div>
  );
}

/** The start of a long list, and the button that shows more of it. */
export function useFirst<Item>(items: Item[], step: number): [Item[], ReactNode] {
  const [count, setCount] = useState(step);
  const more = items.length > count && (
    <button type="button" className="more" onClick={() => setCount(count + Math.max(step, 50))}>
      Show more ({formatCount(items.length - count)} left)
    </button>
  );
  return [items.slice(0, count), more];
}

interface DialogProps {
  label: string;
  className?: string;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser holds the focus inside, and closes it on Escape. */
export function Dialog({ label, className, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} aria-label={label} className={className} closedby="any" onClose={onClose}>
      {children}
    </dialog>
  );
}

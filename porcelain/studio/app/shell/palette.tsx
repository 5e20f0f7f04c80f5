import { Search, Table2 } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import { sourceUrl, tableUrl, urlOf } from '../data/address.ts';
import { useLive } from '../data/live.ts';
import { useSources, useTables } from '../data/queries.ts';
import { Dialog } from '../parts/controls.tsx';
import { FileIcon } from '../parts/sources.tsx';
import { PAGES } from './pages.ts';

const MOST_SHOWN = 9;
const SHORTCUT = /Mac/.test(navigator.userAgent) ? '⌘K' : 'Ctrl K';

interface Destination {
  to: string;
  name: string;
  detail?: string;
  icon: ReactNode;
}

function useDestinations(typed: string): Destination[] {
  const { buildId } = useLive();
  const [sources, tables] = [useSources(buildId).data ?? [], useTables(buildId).data ?? []];
  const words = typed.toLowerCase().split(/\s+/);
  const matches = (...texts: (string | undefined)[]) =>
    words.every((word) => texts.some((text) => text?.toLowerCase().includes(word)));
  const found: Destination[] = [
    ...PAGES.filter(({ title }) => matches(title)).map(({ path, title, Icon }) => ({
      to: path,
      name: title,
      icon: <Icon className="muted" />,
    })),
    ...sources
      .filter(({ path, title }) => matches(path, title))
      .slice(0, MOST_SHOWN)
      .map(({ path, title }) => ({ to: sourceUrl(path), name: path, detail: title, icon: <FileIcon path={path} /> })),
    ...tables
      .filter(({ sqlName }) => matches(sqlName))
      .map(({ sqlName }) => ({
        to: tableUrl(sqlName),
        name: sqlName,
        detail: 'Table',
        icon: <Table2 className="muted" />,
      })),
  ];
  const search = { to: urlOf('/playground', { q: typed }), name: `Search for “${typed}”`, icon: <Search /> };
  return [...found.slice(0, MOST_SHOWN), ...(typed.trim() ? [search] : [])];
}

function Palette({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState(0);
  const destinations = useDestinations(typed);
  const navigate = useNavigate();

  function go(destination: Destination | undefined) {
    if (destination) void navigate(destination.to);
    onClose();
  }
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: destinations.length - 1 }[event.key];
    if (step !== undefined) setChosen((chosen + step) % destinations.length);
    else if (event.key === 'Enter' && !event.nativeEvent.isComposing) go(destinations[chosen]);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog label="Go to" className="palette" onClose={onClose}>
      <input
        role="combobox"
        aria-label="Go to"
        aria-expanded
        aria-controls="destinations"
        aria-activedescendant={`destination-${chosen}`}
        placeholder="Go to a page, a file or a table…"
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setChosen(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div role="listbox" id="destinations" aria-label="Destinations">
        {destinations.map((destination, at) => (
          <div
            key={destination.to}
            id={`destination-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={at === chosen}
            onPointerMove={() => setChosen(at)}
            onClick={() => go(destination)}
            onKeyDown={onKeyDown}
          >
            {destination.icon}
            <span className="clip">{destination.name}</span>
            <span className="clip muted">{destination.detail}</span>
          </div>
        ))}
      </div>
    </Dialog>
  );
}

export function PaletteButton() {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    function onKeyDown(event: globalThis.KeyboardEvent) {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  return (
    <>
      <button type="button" className="go-to" onClick={() => setOpen(true)}>
        <Search />
        Go to…
        <kbd>{SHORTCUT}</kbd>
      </button>
      {isOpen && <Palette onClose={() => setOpen(false)} />}
    </>
  );
}

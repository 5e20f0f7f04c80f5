import { Monitor, Moon, Sun } from 'lucide-react';
import { useState } from 'react';

const THEMES = {
  system: { Icon: Monitor, next: 'light' },
  light: { Icon: Sun, next: 'dark' },
  dark: { Icon: Moon, next: 'system' },
} as const;
type Theme = keyof typeof THEMES;

const KEY = 'lorepack-theme';

/** A browser may refuse storage. The choice then lasts until the page is closed. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function storedTheme(): Theme {
  const stored = storage()?.getItem(KEY);
  return stored === 'light' || stored === 'dark' ? stored : 'system';
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemeButton() {
  const [theme, setTheme] = useState(storedTheme);
  const { Icon, next } = THEMES[theme];
  const label = `Theme: ${theme}. Switch to ${next}`;
  function change() {
    storage()?.setItem(KEY, next);
    applyTheme(next);
    setTheme(next);
  }
  return (
    <button type="button" className="icon" aria-label={label} title={label} onClick={change}>
      <Icon />
    </button>
  );
}

import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './styles/base.css';
import './styles/parts.css';
import './styles/shell.css';
import './styles/overview.css';
import './styles/sources.css';
import './styles/playground.css';
import './styles/versions.css';
import './styles/tables.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { queryClient } from './data/queries.ts';
import { Shell } from './shell/shell.tsx';
import { applyTheme, storedTheme } from './shell/theme.tsx';

applyTheme(storedTheme());

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <BrowserRouter useTransitions={false}>
        <Shell />
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>,
);

import { useMutation } from '@tanstack/react-query';
import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Dialog } from '../parts/controls.tsx';
import { Scroller } from '../parts/layout.tsx';
import { Failure } from '../parts/states.tsx';

interface ConfirmationProps {
  title: string;
  verb: string;
  /** Absent until the plan is on the screen, and all that it asks is agreed. */
  act: (() => Promise<unknown>) | undefined;
  onClose: () => void;
  /** The plan. */
  children: ReactNode;
}

export function Confirmation({ title, verb, act, onClose, children }: ConfirmationProps) {
  const action = useMutation({ mutationFn: async () => act?.(), onSuccess: onClose });
  return (
    <Dialog label={title} onClose={onClose}>
      <h2>{title}</h2>
      <Scroller label="Plan" className="stack">
        {action.error && <Failure error={action.error} />}
        {children}
      </Scroller>
      <div className="buttons">
        <button type="button" onClick={onClose}>
          {action.isIdle ? 'Cancel' : 'Close'}
        </button>
        <button type="button" className="primary" disabled={!act || action.isPending} onClick={() => action.mutate()}>
          {action.isPending && <LoaderCircle className="spin" />}
          {verb}
        </button>
      </div>
    </Dialog>
  );
}

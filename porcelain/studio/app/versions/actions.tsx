import { Files, Package, Play, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import { shortBuildId } from '../../../../objects/link.ts';
import type { TimelineBuild } from '../../protocol.ts';
import { urlOf } from '../data/address.ts';
import { call, download } from '../data/client.ts';
import { useLive } from '../data/live.ts';
import { useCall } from '../data/queries.ts';
import { counted, formatBytes, formatCount } from '../data/wording.ts';
import { BuildId } from '../parts/builds.tsx';
import { Facts } from '../parts/layout.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { ChangeList } from './change-list.tsx';
import { Confirmation } from './confirmation.tsx';
import { useChanges } from './use-changes.ts';

/** Fixed when its dialog opens, so that what is confirmed is what was shown. */
interface Intent {
  how: 'pin' | 'rollback' | 'pack';
  build: string;
  active: string;
}

function MoveDialog({ how, build, active, onClose }: Intent & { how: 'pin' | 'rollback'; onClose: () => void }) {
  const plan = useChanges(active, build);
  const verb = how === 'pin' ? 'Activate' : 'Roll back';
  const title = `${how === 'pin' ? verb : 'Roll back to'} ${shortBuildId(build)}`;
  return (
    <Confirmation
      title={title}
      verb={verb}
      act={plan.data && (() => call('activate', { how, build, active }))}
      onClose={onClose}
    >
      <p>
        Clients get this build in place of <BuildId id={active} /> from their next request. Your files are not touched.
      </p>
      <Loaded query={plan} doing="Planning">
        {(diff) => <ChangeList diff={diff} />}
      </Loaded>
      <Notice>It will be pinned: edits are not served until you build again.</Notice>
    </Confirmation>
  );
}

function PackDialog({ build, onClose }: { build: string; onClose: () => void }) {
  const plan = useCall('packPlan', { build });
  const [includeTranscripts, setIncluded] = useState(false);
  const { fileName, transcripts = 0 } = plan.data ?? {};
  const isAgreed = fileName !== undefined && (transcripts === 0 || includeTranscripts);
  const act = isAgreed ? () => download('pack', { build, includeTranscripts }, fileName) : undefined;
  return (
    <Confirmation title={`Pack ${shortBuildId(build)}`} verb="Pack and download" act={act} onClose={onClose}>
      <p>
        One file that <code>lore unpack</code> or <code>lore serve</code> can use without the sources.
      </p>
      <Loaded query={plan} doing="Planning">
        {({ counts, objects, originals }) => (
          <Facts
            facts={[
              ['File', fileName],
              ['Sources', `${formatCount(counts.artifacts)}, from ${formatBytes(counts.bytes)}`],
              ['Tables', `${formatCount(counts.tables)}, with ${counted(counts.tableRows, 'row')}`],
              ['Objects', formatCount(objects)],
              ['Original files', originals > 0 ? 'Included' : 'Not included'],
            ]}
          />
        )}
      </Loaded>
      <Notice tone="warn">Whoever has the file can read all of its text, drafts and archived sources too.</Notice>
      {transcripts > 0 && (
        <label className="row">
          <input type="checkbox" checked={includeTranscripts} onChange={({ target }) => setIncluded(target.checked)} />
          It holds {counted(transcripts, 'conversation')}, which may be private. Pack it all the same.
        </label>
      )}
    </Confirmation>
  );
}

export function Actions({ build, builds }: { build: TimelineBuild; builds: TimelineBuild[] }) {
  const active = useLive().buildId;
  const [intent, setIntent] = useState<Intent>();
  const close = () => setIntent(undefined);
  const earlier = build.active ? builds.find(({ revision }) => revision === 'active~1') : build.revision && build;
  const opening =
    (how: Intent['how'], { buildId }: TimelineBuild) =>
    () =>
      setIntent({ how, build: buildId, active });
  return (
    <>
      {build.everActive && (
        <Link className="button" to={urlOf('/sources', { build: build.buildId })}>
          <Files /> Browse
        </Link>
      )}
      <button type="button" onClick={opening('pack', build)}>
        <Package /> Pack…
      </button>
      {earlier && (
        <button type="button" onClick={opening('rollback', earlier)}>
          <Undo2 /> {build.active ? 'Roll back…' : 'Roll back to this…'}
        </button>
      )}
      {!build.active && (
        <button type="button" className="primary" onClick={opening('pin', build)}>
          <Play /> Activate…
        </button>
      )}
      {intent?.how === 'pack' && <PackDialog build={intent.build} onClose={close} />}
      {intent && intent.how !== 'pack' && <MoveDialog {...intent} how={intent.how} onClose={close} />}
    </>
  );
}

import { FileSearch, FileX } from 'lucide-react';
import { Navigate } from 'react-router';
import { sourceUrl, useAddress } from '../data/address.ts';
import { useViewedBuild } from '../data/project.ts';
import { useDescription, useSources } from '../data/queries.ts';
import { OtherBuildNotice } from '../parts/builds.tsx';
import { Empty, Loaded, Sentence } from '../parts/states.tsx';
import { FileTree } from './file-tree.tsx';
import { Reader } from './reader.tsx';

function Skipped({ build, path, reason }: { build: string; path: string; reason: string | undefined }) {
  const warning = useDescription(build).data?.warnings.find((each) => each.path === path);
  return (
    <div className="pane">
      <h1 className="unseen">{path}</h1>
      <Empty icon={FileX} title={`${path} is not in the build`}>
        <Sentence>
          {`${warning?.message ?? `It was skipped (${reason}).`} If it is no source, list it in \`.loreignore\`.`}
        </Sentence>
      </Empty>
    </div>
  );
}

export function Sources() {
  const build = useViewedBuild();
  const { rest: path, search } = useAddress();
  const query = useSources(build);
  const documents = query.data?.filter(({ kind }) => kind === 'document') ?? [];
  const opening = documents.find((each) => /^readme\./i.test(each.path)) ?? documents[0];
  const skipped = query.data?.find((each) => each.path === path && each.kind === 'skipped');
  if (!path && opening) return <Navigate replace to={sourceUrl(opening.path) + search} />;

  return (
    <>
      <OtherBuildNotice />
      <div className="panes">
        <div className="side">
          <Loaded query={query} doing="Listing the sources">
            {(sources) => <FileTree sources={sources} current={path} />}
          </Loaded>
        </div>
        {skipped && <Skipped build={build} path={path} reason={skipped.reason} />}
        {path && !skipped && <Reader key={path} build={build} path={path} />}
        {!path && query.isSuccess && (
          <div className="pane">
            <h1 className="unseen">Sources</h1>
            <Empty icon={FileSearch} title="This build has no documents">
              Put one in the project's folder, and it appears here.
            </Empty>
          </div>
        )}
      </div>
    </>
  );
}

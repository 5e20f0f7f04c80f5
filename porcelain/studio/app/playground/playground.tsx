import { CornerDownLeft, FlaskConical, Search } from 'lucide-react';
import type { ComponentProps, SubmitEvent } from 'react';
import { PROFILES } from '../../../../runtime/context/profiles.ts';
import { ROLES } from '../../../../runtime/transcripts/turn.ts';
import { useAddress } from '../data/address.ts';
import { useNamedBuild, useTimeline, useViewedBuild } from '../data/project.ts';
import { useDescription, useSources } from '../data/queries.ts';
import { capitalised, formatCount } from '../data/wording.ts';
import { BuildBadges, BuildId, BuildPicker, firstLine } from '../parts/builds.tsx';
import { following } from '../parts/controls.tsx';
import { Scroller, Tabs } from '../parts/layout.tsx';
import { Empty } from '../parts/states.tsx';
import { ContextAnswer } from './context-answer.tsx';
import { DEFAULT_HITS, PROFILE_NAMES, RANKINGS, STATUSES, useQuestion } from './question.ts';
import { SearchAnswer } from './search-answer.tsx';

function Field({ label, name, ...rest }: { label: string; name: string } & ComponentProps<'input'>) {
  const value = useAddress().get(name);
  return (
    <label className="field">
      <span>{label}</span>
      <input ref={following(value ?? '')} name={name} autoComplete="off" spellCheck={false} {...rest} />
    </label>
  );
}

function Menu({ label, name, none, options }: { label: string; name: string; none: string; options: string[][] }) {
  const address = useAddress();
  return (
    <label className="field">
      <span>{label}</span>
      <select value={address.get(name) ?? ''} onChange={({ target }) => address.set({ [name]: target.value })}>
        <option value="">{none}</option>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

function Toggle({ label, name }: { label: string; name: string }) {
  const address = useAddress();
  const isOn = address.get(name) !== undefined;
  return (
    <label className="row">
      <input type="checkbox" checked={isOn} onChange={() => address.set({ [name]: isOn ? undefined : 1 })} />
      {label}
    </label>
  );
}

function Settings() {
  const address = useAddress();
  const { isContext, context } = useQuestion();
  const profiles = PROFILE_NAMES.map((name) => [
    name,
    `${capitalised(name)} · ${formatCount(PROFILES[name].budget)} tokens`,
  ]);
  const budget = context.profile ? formatCount(PROFILES[context.profile].budget) : "The profile's";
  const ranking = useDescription(useViewedBuild()).data?.capabilities.includes('semantic-search') && (
    <Menu
      label="Ranking"
      name="ranking"
      none="The default"
      options={RANKINGS.map((name) => [name, capitalised(name)])}
    />
  );
  const hasConversations = useSources(useViewedBuild()).data?.some(
    ({ mediaType }) => mediaType === 'application/jsonl',
  );
  const apply = ({ target }: { target: HTMLInputElement }) => {
    if (target.value !== target.defaultValue && target.reportValidity()) address.set({ [target.name]: target.value });
  };
  return (
    <div className="side settings">
      {isContext ? (
        <fieldset>
          <legend>Context</legend>
          <Menu label="Profile" name="profile" none="The project's default" options={profiles} />
          <Field label="Budget in tokens" name="budget" type="number" min={1} placeholder={budget} onBlur={apply} />
          <Field label="Code being changed" name="files" placeholder="src/billing.ts" onBlur={apply} />
          {ranking}
        </fieldset>
      ) : (
        <fieldset>
          <legend>Search</legend>
          <Field
            label="Hits"
            name="limit"
            type="number"
            min={1}
            max={200}
            placeholder={`${DEFAULT_HITS}`}
            onBlur={apply}
          />
          {ranking}
        </fieldset>
      )}
      <fieldset>
        <legend>Builds</legend>
        <BuildPicker
          label="Ask"
          servedOnly
          none="The active build"
          value={useNamedBuild('build')}
          onChange={(build) => address.set({ build })}
        />
        <BuildPicker
          label="Side by side with"
          servedOnly
          none="No other"
          value={useNamedBuild('against')}
          onChange={(against) => address.set({ against })}
        />
      </fieldset>
      <fieldset>
        <legend>Filters</legend>
        <Field label="Paths" name="paths" placeholder="docs, !docs/old" onBlur={apply} />
        <div className="pair">
          <Field label="Types" name="types" placeholder="pdf, md" onBlur={apply} />
          <Menu label="Status" name="status" none="Any" options={STATUSES.map((name) => [name, capitalised(name)])} />
        </div>
        <Field
          label="Front matter"
          name="fields"
          placeholder="owner=ada"
          pattern="[^=,]+=[^,]*(,[^=,]+=[^,]*)*"
          onBlur={apply}
        />
        <Toggle label="Include archived" name="archived" />
        {isContext && <Toggle label="Include superseded" name="superseded" />}
      </fieldset>
      {hasConversations && (
        <fieldset>
          <legend>Conversations</legend>
          <Menu label="Speaker" name="role" none="Any" options={ROLES.map((name) => [name, capitalised(name)])} />
          <Field label="From the day" name="since" type="date" onBlur={apply} />
          <Field label="To the day" name="until" type="date" onBlur={apply} />
          <Field label="Files read or edited" name="touched" placeholder="src/store" onBlur={apply} />
        </fieldset>
      )}
    </div>
  );
}

function ColumnHead({ build }: { build: string }) {
  const listed = useTimeline().data?.builds.find(({ buildId }) => buildId === build);
  return (
    <h2 className="row column-head">
      <BuildId id={build} />
      {listed && <BuildBadges build={listed} />}
      <span className="clip muted">{listed && firstLine(listed.message)}</span>
    </h2>
  );
}

function Answers() {
  const { text, isContext } = useQuestion();
  const [build, against] = [useViewedBuild(), useNamedBuild('against')];
  const Answer = isContext ? ContextAnswer : SearchAnswer;
  if (text.trim() === '') {
    return isContext ? (
      <Empty icon={FlaskConical} title="See what an agent would be given">
        Describe a task. You get the passages that fit its budget, why each was chosen, and what was left out.
      </Empty>
    ) : (
      <Empty icon={Search} title="Search as an agent does">
        Ask a question or give keywords. <code>"Quoted phrases"</code> are required, and <code>-word</code> excludes.
      </Empty>
    );
  }
  const columns = against ? { first: [build, against], second: [against, build] } : { first: [build] };
  return (
    <div className="answers">
      {Object.entries(columns).map(([key, [own = build, other]]) => (
        <div key={key} className="stack answer">
          {other && <ColumnHead build={own} />}
          <Answer build={own} other={other} />
        </div>
      ))}
    </div>
  );
}

export function Playground() {
  const address = useAddress();
  const { text, isContext } = useQuestion();
  const modes = [
    { label: 'Search', to: address.changed({ mode: undefined }), isCurrent: !isContext },
    { label: 'Task context', to: address.changed({ mode: 'context' }), isCurrent: isContext },
  ];
  function ask(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    address.set(
      Object.fromEntries([...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value)])),
    );
  }
  return (
    <form className="panes" onSubmit={ask}>
      <div className="pane">
        <div className="pane-head">
          <h1 className="unseen">Playground</h1>
          <Tabs label="Kind of question" look="switch" choices={modes} />
          <label className="filter question">
            <Search />
            <input
              name="q"
              ref={following(text)}
              aria-label={isContext ? 'Task' : 'Query'}
              placeholder={isContext ? 'Describe the task' : 'Ask a question, or give keywords'}
              autoComplete="off"
            />
          </label>
          <button type="submit" className="primary">
            {isContext ? 'Assemble' : 'Search'} <CornerDownLeft />
          </button>
        </div>
        <Scroller label="Answer" className="sunken">
          <Answers />
        </Scroller>
      </div>
      <Settings />
    </form>
  );
}

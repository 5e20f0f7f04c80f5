import { OPERATIONS } from '../api/operations.ts';
import { citationFields, followCitation } from './citation.ts';
import { fullestPage, pageOf } from './paging.ts';
import { contextText, searchText, sourceText } from './text.ts';
import { tool } from './tool.ts';
import { windowed } from './windowed.ts';

/** A bound on what can fit a budget, so that no more is fetched. */
const MOST_CHARACTERS_PER_TOKEN = 6;

export const buildInfo = tool({
  name: 'lore_build_info',
  title: 'Describe the build',
  description:
    'Describes the knowledge base: its name, its size, whether it is up to date with its files, which files were ' +
    'skipped and why, and its recent builds. Call it when an expected document is missing, or to get a build for lore_diff.',
  operation: OPERATIONS.describeBuild,
  hidden: ['limit'],
  answer: windowed(
    ({ warnings }) => warnings,
    ({ warnings }, count) => ({ warnings: warnings.slice(0, count) }),
  ),
});

export const search = tool({
  name: 'lore_search',
  title: 'Search',
  description:
    "Finds the passages of the project's documents that best match a question or keywords, each with a locator to " +
    'cite. Use it for one fact, name or term. It matches words, so if nothing fits, try the words that the documents ' +
    'would use. For a broad task use lore_context_for_task; to filter or total rows use lore_query_table.',
  operation: OPERATIONS.search,
  hidden: ['explain'],
  async answer({ ask, request, offset, budget }) {
    const result = await ask(request);
    const hits = result.hits.slice(offset);
    return fullestPage(hits.length, budget, (count) =>
      pageOf({ ...result, hits: hits.slice(0, count) }, count < hits.length ? offset + count : undefined, searchText),
    );
  },
});

export const contextForTask = tool({
  name: 'lore_context_for_task',
  title: 'Gather context for a task',
  description:
    'Gathers what the documents hold for a whole task in one call: the best passages from several sources with ' +
    'their surroundings, relevant tables, and a list of what was left out. Call it first when starting a task or ' +
    'answering a broad question. Before editing code, pass its `files`. It quotes and cites; it does not summarise.',
  operation: OPERATIONS.contextForTask,
  hidden: ['omittedFrom', 'budget'],
  async answer({ ask, request, offset, budget, isBudgetGiven }) {
    const bundle = await ask({
      ...request,
      ...((isBudgetGiven || request.profile === undefined) && { budget }),
      ...(offset > 0 && { omittedFrom: offset - 1 }),
    });
    // The cursor counts from one, since the omissions may go on from the very first.
    const { nextOmittedFrom, ...rest } = bundle;
    return pageOf(rest, nextOmittedFrom === undefined ? undefined : nextOmittedFrom + 1, contextText);
  },
});

export const readSource = tool({
  name: 'lore_read_source',
  title: 'Read a source',
  description:
    'Reads the exact text of a document: all of it, or some lines, a page, a slide, a heading or a range of cells. ' +
    'To follow a citation, pass its `locator`. To see what surrounds it, pass `path` with wider `lines` or its `heading`. ' +
    'A turn of a conversation comes with two on each side, unless `around` says otherwise.',
  operation: OPERATIONS.readSource,
  hidden: ['maxCharacters'],
  added: citationFields,
  answer: ({ ask, request, offset, budget }) =>
    fullestPage(budget * MOST_CHARACTERS_PER_TOKEN, budget, async (maxCharacters) => {
      const { nextOffset, ...result } = await ask({ ...followCitation(request), offset, maxCharacters });
      return pageOf(result, nextOffset, sourceText);
    }),
});

export const browse = tool({
  name: 'lore_browse',
  title: 'Browse',
  description:
    'Lists the files of a folder with their titles, or outlines a document by its headings, each with a locator. ' +
    'Use it to learn what exists, to find the words to search for, or to choose a part of a long document to read.',
  operation: OPERATIONS.browse,
  hidden: ['limit'],
  answer: windowed(
    ({ entries, headings }) => entries ?? headings ?? [],
    ({ entries, headings }, count) => ({
      ...(entries && { entries: entries.slice(0, count) }),
      ...(headings && { headings: headings.slice(0, count) }),
    }),
  ),
});

/** Serves a resource only: as a tool, `lore_browse` does its work. */
export const listSources = tool({
  name: 'sources',
  title: 'Sources',
  description: 'Every file of the active build, with its title and standing.',
  operation: OPERATIONS.listSources,
  hidden: ['limit'],
  answer: windowed(
    ({ sources }) => sources,
    ({ sources }, count) => ({ sources: sources.slice(0, count) }),
  ),
});

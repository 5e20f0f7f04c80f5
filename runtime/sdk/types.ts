// Generated from runtime/contracts by `npm run spec`. Do not edit.

/** What a build answers, over HTTP or in process. */
export interface LoreApi {
  /** Describe a build: its counts, capabilities, freshness and warnings. */
  describeBuild(request?: DescribeBuildRequest): Promise<DescribeBuildResult>;
  /** List the builds that may be named in a request. */
  listBuilds(request?: ListBuildsRequest): Promise<ListBuildsResult>;
  /** Find passages, each with its citation. */
  search(request: SearchRequest): Promise<SearchResult>;
  /** Assemble cited context for a task, within a token budget. */
  contextForTask(request: ContextForTaskRequest): Promise<ContextForTaskResult>;
  /** List every file of a build. */
  listSources(request?: ListSourcesRequest): Promise<ListSourcesResult>;
  /** Read the normalised text of a source, or a part of it. */
  readSource(request: ReadSourceRequest): Promise<ReadSourceResult>;
  /** List a folder, or outline a document. */
  browse(request?: BrowseRequest): Promise<BrowseResult>;
  /** List the tables, with their columns. */
  listTables(request?: ListTablesRequest): Promise<ListTablesResult>;
  /** Describe a table: its columns, their statistics, and its first rows. */
  describeTable(request: DescribeTableRequest): Promise<DescribeTableResult>;
  /** Run one read-only SELECT over the tables. */
  queryTable(request: QueryTableRequest): Promise<QueryTableResult>;
  /** Compare two builds: files, sections, tables, rules and settings. */
  diff(request?: DiffRequest): Promise<DiffResult>;
}

export interface Locator {
  artifactId: string;
  relativePath: string;
  headingPath?: string[];
  /** Only when the lines are the source file's own. */
  lineStart?: number;
  lineEnd?: number;
  page?: number;
  slide?: number;
  /** A notebook cell. */
  cell?: number;
  sheet?: string;
  cellRange?: string;
  /** A turn of a conversation. */
  turn?: number;
}

export interface Filters {
  /** Files, folders or globs, such as docs/**\/*.md. A leading ! excludes. */
  paths?: string[];
  /** File extensions, formats or media types, such as pdf or markdown. */
  types?: string[];
  statuses?: ('active' | 'draft' | 'archived')[];
  /** Front matter fields, each with the value or values that it may have. */
  fields?: Record<string, string | number | boolean | (string | number | boolean)[]>;
  /** Only conversation turns by these. */
  roles?: ('user' | 'assistant' | 'tool' | 'summary')[];
  /** Only turns from this ISO day (UTC) or time on. */
  since?: string;
  /** Only turns up to and including this day or time. */
  until?: string;
  /** Only turns that read or edited these files, folders or globs. */
  touched?: string[];
}

export interface DescribeBuildRequest {
  /** The `nextOffset` of the reply before. */
  offset?: number;
  /** The most items to list. Default 1000. */
  limit?: number;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface DescribeBuildResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  /** The project's name. */
  name: string;
  active: boolean;
  /** A rollback or activation holds this build active, whatever the sources say. */
  pinned: boolean;
  capabilities: string[];
  /** The model of semantic-search. */
  embeddingProfile?: Record<string, unknown>;
  counts: {
    artifacts: number;
    skipped: number;
    warnings: number;
    bytes: number;
    nodes: number;
    chunks: number;
    tables: number;
    tableRows: number;
  };
  recentBuilds: {
    buildId: string;
    /** When it was made, in ISO 8601. */
    time: string;
    message?: string;
    tags: string[];
    /** `active` or `active~N`, if it is on the stack of activations. */
    revision?: string;
  }[];
  /** What the build left out, guessed or could not apply. */
  warnings: {
    path: string;
    code: string;
    message: string;
  }[];
  /** The length of the whole list. */
  total: number;
  /** Present when the list goes on. */
  nextOffset?: number;
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface ListBuildsRequest {
  /** The `nextOffset` of the reply before. */
  offset?: number;
  /** The most items to list. Default 1000. */
  limit?: number;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface ListBuildsResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  /** The builds that may be named in a request, newest first. */
  builds: {
    buildId: string;
    /** When it was made, in ISO 8601. */
    time: string;
    message?: string;
    tags: string[];
    /** `active` or `active~N`, if it is on the stack of activations. */
    revision?: string;
  }[];
  /** The length of the whole list. */
  total: number;
  /** Present when the list goes on. */
  nextOffset?: number;
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface SearchRequest {
  /** A question or keywords. "Quoted phrases" are required, and -word excludes. */
  query: string;
  /** The most hits to return. Default 10. */
  limit?: number;
  filters?: Filters;
  /** By default, archived sources answer only when nothing else does. */
  includeArchived?: boolean;
  /** Match words, meaning or both. Default: hybrid if the build has semantic-search. */
  mode?: 'lexical' | 'semantic' | 'hybrid';
  /** Adds the parts of each score. */
  explain?: boolean;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface SearchResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  /** The search that ran. */
  mode: 'lexical' | 'semantic' | 'hybrid';
  hits: {
    /** The chunk's ID, or for rows of a table their page's. */
    id: string;
    text: string;
    /** Orders the hits of one query. It is no measure of confidence or truth. */
    score: number;
    locator: Locator;
    /** For rows of a table, its SQL name. */
    table?: string;
    turn?: {
      number: number;
      role: 'user' | 'assistant' | 'tool' | 'summary';
      time?: string;
      read?: string[];
      edited?: string[];
    };
    title: string;
    status: 'active' | 'draft' | 'archived';
    /** From 0 to 100, as the project declares it. The default is 50. */
    authority: number;
    supersededBy?: string[];
    /** A language model wrote this from other sources. Prefer those, and check it against them. */
    modelWritten?: boolean;
    snippet: {
      /** The text around the best match, on one line. */
      text: string;
      /** The start and end of each match, in UTF-16 units. */
      highlights: number[][];
    };
    /** Some other places that hold the same text. */
    duplicates?: Locator[];
    explanation?: {
      matches: {
        text: string;
        kind: 'word' | 'part' | 'pair' | 'phrase' | 'meaning';
        /** What it adds by standing in the passage or its headings. */
        passage: number;
        /** What it adds by standing in the whole document, its title or its path. */
        document: number;
      }[];
      /** The score is the sum of the matches times each of these. */
      factors: Record<string, number>;
    };
  }[];
  /** The query respelt, when one of its words is nowhere in the build. */
  suggestion?: string;
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface ContextForTaskRequest {
  /** What the context is for, in plain words. */
  task: string;
  /** Paths of code, from the project's root. The decisions and specs that govern them come first. */
  files?: string[];
  /** Sets the default budget: agent 12,000, coding 16,000, chat 24,000, deep 40,000. */
  profile?: 'agent' | 'coding' | 'chat' | 'deep';
  /** Estimated tokens, for the whole response. */
  budget?: number;
  filters?: Filters;
  /** By default, archived sources answer only when nothing else does. */
  includeArchived?: boolean;
  /** Match words, meaning or both. Default: hybrid if the build has semantic-search. */
  mode?: 'lexical' | 'semantic' | 'hybrid';
  includeSuperseded?: boolean;
  /** Spends the budget on listing omissions from this one on, and returns no text. */
  omittedFrom?: number;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface ContextForTaskResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  project: string;
  /** A long task is shortened here. All of it was searched for. */
  task: string;
  profile: 'agent' | 'coding' | 'chat' | 'deep';
  /** The search that ran. */
  mode: 'lexical' | 'semantic' | 'hybrid';
  budget: number;
  /** A conservative estimate for this whole response, as JSON or as Markdown. */
  estimatedTokens: number;
  /** The part of the estimate that is not selected text. */
  overheadTokens: number;
  /** The notes in force for `files`, most relevant first. They lead `selected`. */
  notes?: {
    name: string;
    path: string;
    status?: string;
    /** Only if the note has that field. */
    summary?: string;
    /** How the note reaches the files, strongest first. */
    reasons: string[];
    /** The names of the notes that it supersedes. */
    replaces?: string[];
  }[];
  /** The openings of the project's README and of the leading sources. */
  overview: {
    /** The ID of the chunk that holds the text. */
    id: string;
    /** A note governs one of `files`. A neighbour continues a match, and a parent opens the section above one. */
    role: 'note' | 'match' | 'neighbour' | 'parent' | 'opening' | 'alternative';
    /** Empty for a superseded alternative. */
    text: string;
    locator: Locator;
    status: 'active' | 'draft' | 'archived';
    /** From 0 to 100, as the project declares it. The default is 50. */
    authority: number;
    supersededBy?: string[];
    /** A language model wrote this from other sources. Prefer those, and check it against them. */
    modelWritten?: boolean;
    score?: number;
    /** The text is part of a passage. Cited lines are those of the part. */
    truncated?: boolean;
  }[];
  /** Best first, each match followed by its parent and neighbours. */
  selected: {
    /** The ID of the chunk that holds the text. */
    id: string;
    /** A note governs one of `files`. A neighbour continues a match, and a parent opens the section above one. */
    role: 'note' | 'match' | 'neighbour' | 'parent' | 'opening' | 'alternative';
    /** Empty for a superseded alternative. */
    text: string;
    locator: Locator;
    status: 'active' | 'draft' | 'archived';
    /** From 0 to 100, as the project declares it. The default is 50. */
    authority: number;
    supersededBy?: string[];
    /** A language model wrote this from other sources. Prefer those, and check it against them. */
    modelWritten?: boolean;
    score?: number;
    /** The text is part of a passage. Cited lines are those of the part. */
    truncated?: boolean;
  }[];
  tables: {
    sqlName: string;
    columns: {
      name: string;
      type: string;
    }[];
    rowCount: number;
    sampleRows: (null | string | number | boolean)[][];
    locator: Locator;
  }[];
  /** Other relevant sources. Nothing here says that they agree or conflict. */
  alternatives: {
    /** The ID of the chunk that holds the text. */
    id: string;
    /** A note governs one of `files`. A neighbour continues a match, and a parent opens the section above one. */
    role: 'note' | 'match' | 'neighbour' | 'parent' | 'opening' | 'alternative';
    /** Empty for a superseded alternative. */
    text: string;
    locator: Locator;
    status: 'active' | 'draft' | 'archived';
    /** From 0 to 100, as the project declares it. The default is 50. */
    authority: number;
    supersededBy?: string[];
    /** A language model wrote this from other sources. Prefer those, and check it against them. */
    modelWritten?: boolean;
    score?: number;
    /** The text is part of a passage. Cited lines are those of the part. */
    truncated?: boolean;
  }[];
  /** The sources of `selected`. */
  citations: {
    title: string;
    locator: Locator;
  }[];
  /** The best of the passages that match and were left out. */
  omitted: {
    reason: 'budget' | 'diversity' | 'duplicate' | 'low-relevance' | 'superseded' | 'archived';
    locator: Locator;
  }[];
  /** All of those passages, by reason. */
  omittedCounts: Partial<
    Record<'budget' | 'diversity' | 'duplicate' | 'low-relevance' | 'superseded' | 'archived', number>
  >;
  /** Repeat the request with this as `omittedFrom` to list more of them. */
  nextOmittedFrom?: number;
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface ListSourcesRequest {
  /** The `nextOffset` of the reply before. */
  offset?: number;
  /** The most items to list. Default 1000. */
  limit?: number;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface ListSourcesResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  sources: {
    path: string;
    kind: 'folder' | 'document' | 'skipped';
    title?: string;
    mediaType?: string;
    bytes?: number;
    /** How many tables it holds, if any. */
    tables?: number;
    status?: 'active' | 'draft' | 'archived';
    /** A language model wrote this from other sources. Prefer those, and check it against them. */
    modelWritten?: boolean;
    authority?: number;
    supersedes?: string[];
    /** Why a file was skipped. */
    reason?: string;
  }[];
  /** The length of the whole list. */
  total: number;
  /** Present when the list goes on. */
  nextOffset?: number;
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface ReadSourceRequest {
  /** The source's path, as a locator gives it. */
  path: string;
  /** From line `start` to line `end`, or to the last. */
  lines?: {
    start: number;
    end?: number;
  };
  page?: number;
  slide?: number;
  /** A notebook cell. */
  cell?: number;
  /** A turn of a conversation. */
  turn?: number;
  /** With `turn`: how many turns to add on each side. */
  around?: number;
  sheet?: string;
  /** Cells of a spreadsheet, such as B2:D9. It gives their rows. */
  cellRange?: string;
  /** A section's title, or the end of its heading path. Subsections are included. */
  heading?: string | string[];
  /** The `nextOffset` of the reply before. */
  offset?: number;
  /** Longer text is cut, between lines if possible. */
  maxCharacters?: number;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface ReadSourceResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  title: string;
  mediaType: string;
  status: 'active' | 'draft' | 'archived';
  authority: number;
  /** A language model wrote this from other sources. Prefer those, and check it against them. */
  modelWritten?: boolean;
  text: string;
  locator: Locator;
  /** With `turn`: the turns that the text is from. */
  turns?: {
    number: number;
    role: 'user' | 'assistant' | 'tool' | 'summary';
    time?: string;
    read?: string[];
    edited?: string[];
  }[];
  /** Of the whole normalised text. */
  totalLines: number;
  truncated: boolean;
  nextOffset?: number;
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface BrowseRequest {
  /** A folder or a document. Default: the project's root. */
  path?: string;
  /** Lists every file under the folder, and no folders. */
  recursive?: boolean;
  /** The `nextOffset` of the reply before. */
  offset?: number;
  /** The most items to list. Default 1000. */
  limit?: number;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface BrowseResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  path: string;
  kind: 'folder' | 'document' | 'skipped';
  title?: string;
  mediaType?: string;
  bytes?: number;
  /** How many tables it holds, if any. */
  tables?: number;
  status?: 'active' | 'draft' | 'archived';
  /** A language model wrote this from other sources. Prefer those, and check it against them. */
  modelWritten?: boolean;
  authority?: number;
  supersedes?: string[];
  /** Why a file was skipped. */
  reason?: string;
  /** Of a folder, in name order. */
  entries?: {
    path: string;
    kind: 'folder' | 'document' | 'skipped';
    title?: string;
    mediaType?: string;
    bytes?: number;
    /** How many tables it holds, if any. */
    tables?: number;
    status?: 'active' | 'draft' | 'archived';
    /** A language model wrote this from other sources. Prefer those, and check it against them. */
    modelWritten?: boolean;
    authority?: number;
    supersedes?: string[];
    /** Why a file was skipped. */
    reason?: string;
  }[];
  /** Of a document. */
  headings?: {
    title: string;
    depth: number;
    locator: Locator;
  }[];
  /** The length of the whole list. */
  total: number;
  /** Present when the list goes on. */
  nextOffset?: number;
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface ListTablesRequest {
  /** The `nextOffset` of the reply before. */
  offset?: number;
  /** The most items to list. Default 1000. */
  limit?: number;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface ListTablesResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  tables: {
    id: string;
    artifactId: string;
    name: string;
    sheet?: string;
    /** The name to use in SQL. */
    sqlName: string;
    rowCount: number;
    locator: Locator;
    status: 'active' | 'draft' | 'archived';
    /** From 0 to 100, as the project declares it. The default is 50. */
    authority: number;
    supersededBy?: string[];
    /** A language model wrote this from other sources. Prefer those, and check it against them. */
    modelWritten?: boolean;
    columns: {
      name: string;
      /** In SQL a date is ISO 8601 text, and a boolean is 1 or 0. */
      type: 'text' | 'integer' | 'real' | 'boolean' | 'date' | 'unknown';
      nullable: boolean;
      /** What stood beside the numbers, such as $ or %. */
      unit?: string;
    }[];
  }[];
  /** The length of the whole list. */
  total: number;
  /** Present when the list goes on. */
  nextOffset?: number;
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface DescribeTableRequest {
  /** The table's SQL name, or the path of a file that holds one table. */
  table: string;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface DescribeTableResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  id: string;
  artifactId: string;
  name: string;
  sheet?: string;
  /** The name to use in SQL. */
  sqlName: string;
  rowCount: number;
  locator: Locator;
  status: 'active' | 'draft' | 'archived';
  /** From 0 to 100, as the project declares it. The default is 50. */
  authority: number;
  supersededBy?: string[];
  /** A language model wrote this from other sources. Prefer those, and check it against them. */
  modelWritten?: boolean;
  /** Other names that mean this table in this build. */
  aliases: string[];
  columns: {
    name: string;
    /** In SQL a date is ISO 8601 text, and a boolean is 1 or 0. */
    type: 'text' | 'integer' | 'real' | 'boolean' | 'date' | 'unknown';
    nullable: boolean;
    /** What stood beside the numbers, such as $ or %. */
    unit?: string;
    /** Its letters in a spreadsheet. */
    sourceColumn: string;
    statistics: {
      nulls: number;
      /** Left out when there are more than 1,000. */
      distinct?: number;
      min?: string | number | boolean;
      max?: string | number | boolean;
      common?: {
        value: string | number | boolean;
        count: number;
      }[];
      /** How many cells hold a formula. SQL sees their cached values. */
      formulas?: number;
    };
    /** The first formula near the top. */
    formula?: {
      cell: string;
      text: string;
    };
  }[];
  /** The first rows as SQL gives them, with long text cut. */
  sample: (string | number | null)[][];
  /** About its whole file. */
  warnings: {
    code: string;
    message: string;
  }[];
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface QueryTableRequest {
  /** One SQLite SELECT, which may join tables and use WITH and window functions. Put column names in double quotes. */
  sql: string;
  /** The most rows to return. Default 1000. */
  limit?: number;
  /** A table that must exist. The query may read others too. */
  table?: string;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface QueryTableResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  columns: string[];
  /** An integer past 2^53 is given as text, and a blob in hex. */
  rows: (string | number | null)[][];
  /** Whether the query has more rows than these. */
  truncated: boolean;
  truncatedBy?: 'rows' | 'bytes';
  /** The tables that the query reads. */
  tables: {
    sqlName: string;
    locator: Locator;
    status: 'active' | 'draft' | 'archived';
    /** From 0 to 100, as the project declares it. The default is 50. */
    authority: number;
    supersededBy?: string[];
    /** A language model wrote this from other sources. Prefer those, and check it against them. */
    modelWritten?: boolean;
  }[];
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

export interface DiffRequest {
  /** The older build: its ID, its tag or active~N. Default: the one active before. */
  from?: string;
  /** The newer build. It is another name for `build`. */
  to?: string;
  /** Only this file or folder. */
  path?: string;
  /** Whether to give the changed lines of each file. */
  patch?: boolean;
  /** The `nextOffset` of the reply before. */
  offset?: number;
  /** The most items to list. Default 1000. */
  limit?: number;
  /** A past build: its ID, its tag or active~N. Default: the active build. */
  build?: string;
}

export interface DiffResult {
  buildId: string;
  /** Whether the source files still match the build. */
  sourceState: 'clean' | 'dirty' | 'unknown';
  /** Null when the comparison is with no build at all. */
  from: string | null;
  to: string;
  files: {
    change: 'added' | 'changed' | 'removed' | 'renamed';
    path: string;
    previousPath?: string;
    /** Why the file is not read, or was not if it is removed. */
    skipped?: string;
    chunks: {
      added: number;
      changed: number;
      removed: number;
    };
    /** Empty for a file that is added or removed whole. */
    sections: {
      change: 'added' | 'changed' | 'removed';
      /** Empty for the text before the first heading. */
      headingPath: string[];
      /** Such as "page 3", in a format that has pages, slides or sheets. */
      place?: string;
    }[];
    /** Its tables that differ. */
    tables?: {
      change: 'added' | 'changed' | 'removed';
      before?: {
        sheet?: string;
        title?: string;
        cellRange: string;
        rowCount: number;
      };
      after?: {
        sheet?: string;
        title?: string;
        cellRange: string;
        rowCount: number;
      };
      columns: {
        change: 'added' | 'changed' | 'removed';
        before?: {
          name: string;
          type: string;
          unit?: string;
        };
        after?: {
          name: string;
          type: string;
          unit?: string;
        };
        moved?: true;
      }[];
      /** Of rows, compared in the columns that both sides have. A row that only moved is no change. */
      counts: {
        added: number;
        changed: number;
        removed: number;
      };
      /** The first of them. Empty for a table that is added or removed whole. */
      rows: {
        change: 'added' | 'changed' | 'removed';
        /** The source's row numbers. */
        row: {
          before?: number;
          after?: number;
        };
        /** What a changed row was recognised by. */
        key?: {
          column: string;
          value: string | number | boolean | null;
        };
        /** Of a changed row, only those that differ. */
        cells: {
          column: string;
          before?: string | number | boolean | null;
          after?: string | number | boolean | null;
          formula?: {
            before?: string;
            after?: string;
          };
        }[];
      }[];
    }[];
    /** The hunks of a unified diff of the normalised text. */
    patch?: string;
  }[];
  unchangedFiles: number;
  rules: {
    path: string;
    field: 'status' | 'authority' | 'supersedes';
    before: string | number | string[];
    after: string | number | string[];
  }[];
  chunks: {
    added: number;
    changed: number;
    removed: number;
  };
  /** The name, settings and parser versions that differ. */
  settings: {
    name: string;
    before: unknown;
    after: unknown;
  }[];
  capabilities: {
    added: string[];
    removed: string[];
    kept: string[];
  };
  /** The length of the whole list. */
  total: number;
  /** Present when the list goes on. */
  nextOffset?: number;
  /** What the reader should know about this answer. */
  notices?: {
    code: string;
    message: string;
  }[];
}

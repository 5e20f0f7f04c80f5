import { DECODERS, type Format } from './format.ts';

const words = (list: string): string[] => list.trim().split(/\s+/);

const markdown: Format = {
  name: 'markdown',
  revision: 1,
  libraries: [...DECODERS, 'markdown-it', 'smol-toml', 'yaml'],
  mediaType: 'text/markdown',
  extensions: words('md markdown mdown mkd mkdn mdc qmd rmd'),
  options: ['encoding'],
  load: async () => (await import('./markdown.ts')).parseMarkdown,
};

const mdx: Format = {
  ...markdown,
  name: 'mdx',
  mediaType: 'text/mdx',
  extensions: ['mdx'],
  load: async () => (await import('./markdown.ts')).parseMdx,
};

/** Also reads files with no extension, such as `LICENSE` and `Makefile`. */
const text: Format = {
  name: 'text',
  revision: 1,
  libraries: [...DECODERS],
  mediaType: 'text/plain',
  extensions: ['', ...words('txt text log rst adoc asciidoc tex bib textile wiki pod srt vtt')],
  options: ['encoding'],
  load: async () => (await import('./plain-text.ts')).parseText,
};

const code: Format = {
  ...text,
  name: 'code',
  mediaType: 'text/x-source',
  extensions: words(`
    js mjs cjs jsx ts mts cts tsx vue svelte astro css scss sass less py pyi rb php pl pm lua r jl go rs c h cc cpp cxx
    hh hpp m mm cs fs vb java kt kts scala groovy gradle clj cljs swift dart zig nim ex exs erl hs ml elm lisp el scm
    sh bash zsh fish ps1 bat cmd sql graphql gql proto thrift prisma sol tf hcl nix cmake mk bzl dockerfile diff patch
    json jsonc json5 jsonl ndjson yaml yml toml ini cfg conf properties xml xsd editorconfig mod mmd puml dot feature`),
  load: async () => (await import('./plain-text.ts')).parseCode,
};

export const TEXT_FORMATS = [markdown, mdx, text, code];

import { DECODERS, type Format } from './format.ts';

const OFFICE_LIBRARIES = ['dingbat-to-unicode', 'markdown-it', 'saxes', 'yauzl'] as const;

export const DOCUMENT_FORMATS: Format[] = [
  {
    name: 'html',
    revision: 1,
    libraries: [...DECODERS, 'markdown-it', 'parse5'],
    mediaType: 'text/html',
    extensions: ['html', 'htm', 'xhtml'],
    options: ['encoding'],
    isolated: true,
    load: async () => (await import('./html/html.ts')).parseHtml,
  },
  {
    name: 'docx',
    revision: 1,
    libraries: [...OFFICE_LIBRARIES],
    mediaType: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
    extensions: ['docx', 'docm', 'dotx'],
    options: [],
    isolated: true,
    load: async () => (await import('./docx/docx.ts')).parseDocx,
  },
  {
    name: 'pptx',
    revision: 1,
    libraries: [...OFFICE_LIBRARIES],
    mediaType: 'application/vnd.openxmlformats-officedocument.presentationml.presentation',
    extensions: ['pptx', 'pptm', 'ppsx', 'potx'],
    options: [],
    isolated: true,
    load: async () => (await import('./pptx/pptx.ts')).parsePptx,
  },
  {
    name: 'notebook',
    revision: 1,
    libraries: [...DECODERS, 'markdown-it', 'parse5'],
    mediaType: 'application/x-ipynb+json',
    extensions: ['ipynb'],
    options: [],
    isolated: true,
    load: async () => (await import('./notebook/notebook.ts')).parseNotebook,
  },
  {
    name: 'org',
    revision: 1,
    libraries: [...DECODERS, 'yaml'],
    mediaType: 'text/org',
    extensions: ['org'],
    options: ['encoding'],
    load: async () => (await import('./org/org.ts')).parseOrg,
  },
];

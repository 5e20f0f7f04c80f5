import { buffer } from 'node:stream/consumers';
import yauzl from 'yauzl';
import yazl from 'yazl';

export function zipOf(parts) {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(parts)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

export async function partsOf(bytes) {
  const zip = await yauzl.fromBufferPromise(bytes, { lazyEntries: true });
  const parts = {};
  for await (const entry of zip.eachEntry()) {
    if (!entry.fileName.endsWith('/')) parts[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry));
  }
  return parts;
}

/** Each target is `[type, path]`, and has its path as its ID. */
const relationships = (targets) =>
  `<Relationships>${targets
    .map(([type, path]) => `<Relationship Id="${path}" Type="relationships/${type}" Target="${path}"/>`)
    .join('')}</Relationships>`;

/** A Word file. `parts` holds the inner XML of others by type, such as `styles` or `footnotes`. */
export const docxOf = (body, parts = {}) =>
  zipOf({
    '_rels/.rels': relationships([['officeDocument', 'word/document.xml']]),
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    'word/_rels/document.xml.rels': relationships(Object.keys(parts).map((type) => [type, `${type}.xml`])),
    ...Object.fromEntries(
      Object.entries(parts).map(([type, xml]) => [`word/${type}.xml`, `<w:${type}>${xml}</w:${type}>`]),
    ),
  });

/** A presentation from the shapes of each slide. Parts are numbered backwards, as after slides were moved. */
export function pptxOf(slides) {
  const names = slides.map((_, index) => `slide${slides.length - index}.xml`);
  const list = names.map((name) => `<p:sldId id="1" r:id="${name}"/>`).join('');
  const slide = (shapes) => `<p:sld><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`;
  return zipOf({
    '_rels/.rels': relationships([['officeDocument', 'ppt/presentation.xml']]),
    'ppt/presentation.xml': `<p:presentation><p:sldIdLst>${list}</p:sldIdLst></p:presentation>`,
    'ppt/_rels/presentation.xml.rels': relationships(names.map((name) => ['slide', name])),
    ...Object.fromEntries(slides.map((shapes, index) => [`ppt/${names[index]}`, slide(shapes)])),
  });
}

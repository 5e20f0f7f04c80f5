const FONTS = `/Font <<
  /Plain << /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>
  /Bold << /Subtype /Type1 /BaseFont /Helvetica-Bold /Encoding /WinAnsiEncoding >>
  /Dingbats << /Subtype /Type1 /BaseFont /ZapfDingbats >>
  /Japanese << /Subtype /Type0 /BaseFont /Ryumin-Light /Encoding /90ms-RKSJ-H /DescendantFonts [<<
    /Subtype /CIDFontType0 /BaseFont /Ryumin-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>
    /FontDescriptor << /FontName /Ryumin-Light /Flags 6 >> >>] >> >>`;

/** Operators that draw lines of text, from `y` points above the foot of a page of 612 by 792. */
export const drawn = (lines, { x = 72, y = 700, size = 10, font = 'Plain' } = {}) =>
  `BT /${font} ${size} Tf ${size * 1.2} TL ${x} ${y} Td ${[lines]
    .flat()
    .map((line) => `(${line.replace(/[()\\]/g, '\\$&')}) Tj`)
    .join(' T* ')} ET\n`;

/** A PDF with a content stream for each page. `forms` are XObjects by name, and `outline` holds `[title, page]`. */
export function pdfOf(pages, { outline = [], forms = {}, filter = '[]' } = {}) {
  const objects = ['', '', '', ''];
  const add = (body) => `${objects.push(body)} 0 R`;
  const stream = (content, keys = '') => add(`<< ${keys} /Length ${content.length} >>\nstream\n${content}\nendstream`);
  const kids = pages.map((content) =>
    add(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources 3 0 R /Contents ${stream(content, `/Filter ${filter}`)} >>`,
    ),
  );
  const named = Object.entries(forms).map(
    ([name, content]) => `/${name} ${stream(content, '/Subtype /Form /BBox [0 0 612 792] /Resources 3 0 R')}`,
  );
  const first = outline.reduceRight(
    (next, [title, page]) => add(`<< /Title (${title}) /Dest [${kids[page - 1]} /Fit] /Next ${next} >>`),
    'null',
  );
  objects[0] = '<< /Type /Catalog /Pages 2 0 R /Outlines 4 0 R >>';
  objects[1] = `<< /Type /Pages /Count ${kids.length} /Kids [${kids.join(' ')}] >>`;
  objects[2] = `<< ${FONTS} /XObject << ${named.join(' ')} >> >>`;
  objects[3] = `<< /First ${first} >>`;

  let file = '%PDF-1.7\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, body] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${body}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, 'latin1');
}

/** A few kilobytes that draw `content` ten million million times. */
export function endlessPdf(content) {
  const levels = Array.from({ length: 13 }, (_, level) => [`F${level + 1}`, `/F${level} Do `.repeat(10)]);
  return pdfOf(['/F13 Do'], { forms: { F0: content, ...Object.fromEntries(levels) } });
}

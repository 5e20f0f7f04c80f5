import type { Line } from './lines.ts';
import type { Page } from './page.ts';

/** In ems. A longer step down starts a new region. */
const REGION_STEP = 4;
/** Maps and charts have more, and no order worth finding. */
const MAX_REGIONS = 300;

/** Lines drawn one below another, and the box around them. */
interface Region {
  lines: Line[];
  left: number;
  right: number;
  top: number;
  bottom: number;
}

function regionsOf(lines: Line[]): Region[] {
  const regions: Region[] = [];
  for (const line of lines) {
    const region = regions.at(-1);
    const step = region ? (line.baseline - region.bottom) / line.size : 0;
    if (region && step > -1 && step < REGION_STEP) {
      region.lines.push(line);
      region.left = Math.min(region.left, line.start);
      region.right = Math.max(region.right, line.end);
      region.bottom = Math.max(region.bottom, line.baseline);
    } else {
      regions.push({ lines: [line], left: line.start, right: line.end, top: line.baseline, bottom: line.baseline });
    }
  }
  return regions;
}

function standsOver(upper: Region, lower: Region): boolean {
  const shared = Math.min(upper.right, lower.right) - Math.max(upper.left, lower.left);
  return upper.bottom < lower.top && shared > Math.min(upper.right - upper.left, lower.right - lower.left) / 2;
}

/**
 * The order of drawing is nearly always the order of reading, and alone keeps columns apart. It is overruled only for
 * text that stands squarely over text drawn before it, as a title drawn last does, or a body drawn after its footer.
 */
export function inPageOrder({ lines, direction }: Pick<Page, 'lines' | 'direction'>): Line[] {
  const regions = regionsOf(lines.filter((line) => line.direction === direction));
  if (regions.length > MAX_REGIONS) return lines;
  const ordered: Region[] = [];
  let hasMoved = false;
  for (const region of regions) {
    const lastAbove = ordered.findLastIndex((other) => standsOver(other, region));
    const moves = ordered.some((other, index) => index > lastAbove && standsOver(region, other));
    const firstBelow = ordered.findIndex((other, index) => index > lastAbove && region.bottom < other.top);
    ordered.splice(moves ? firstBelow : ordered.length, 0, region);
    hasMoved ||= moves;
  }
  if (!hasMoved) return lines;
  return [...ordered.flatMap((region) => region.lines), ...lines.filter((line) => line.direction !== direction)];
}

// Markdown to React elements, by way of its syntax tree. No string is ever parsed as HTML, and nothing is loaded.
import { Image } from 'lucide-react';
import type { Nodes, Table } from 'mdast';
import { Fragment, memo, type ReactNode } from 'react';
import { Link } from 'react-router';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import type { LinkDefinitions } from '../../protocol.ts';
import { urlOf } from '../data/address.ts';
import { numbered } from '../parts/layout.tsx';

const MAX_DEPTH = 40;
const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false });

interface MarkdownProps {
  text: string;
  /** The document and its build, against which relative links are resolved. */
  path: string;
  build: string | undefined;
  /** Those of the whole document, of which `text` is one block. */
  definitions?: LinkDefinitions;
  /** The cells of its tables are data, in which only a bar and a line break were escaped. */
  hasDataCells?: boolean;
}

/** A link leads to the web or to another source. Any other is shown as text. */
function linkTo(url: string, content: ReactNode, { path, build }: MarkdownProps): ReactNode {
  if (/^(?:https?:\/\/|mailto:)/i.test(url)) {
    return (
      <a href={url} title={url} target="_blank" rel="noopener noreferrer">
        {content}
      </a>
    );
  }
  const resolved = URL.parse(url, `https://sources.invalid/${path.split('/').map(encodeURIComponent).join('/')}`);
  if (resolved?.origin !== 'https://sources.invalid' || url.startsWith('#')) return <span title={url}>{content}</span>;
  return <Link to={urlOf(`/sources${resolved.pathname}`, { build })}>{content}</Link>;
}

const definedUrl = (label: string, { definitions }: MarkdownProps): string | undefined =>
  definitions?.[label.trim().replace(/\s+/g, ' ').toLowerCase().toUpperCase()];

/** The parser sees a reference only if its label is defined in the same text, so these lines go before the block. */
function declarationsFor(props: MarkdownProps): string {
  const labels = new Set(props.text.match(/(?<=\[)(?:[^[\]\\]|\\.){1,999}(?=\])/g));
  const defined = [...labels].filter((label) => definedUrl(label, props) !== undefined);
  return defined.map((label) => `[${label.replace(/\s+/g, ' ')}]: #\n\n`).join('');
}

const unloadedImage = (url: string, alt: string | null | undefined) => (
  <span className="badge" title={`Not loaded: ${url}`}>
    <Image /> {alt || 'image'}
  </span>
);

function tableOf({ children: [head, ...body], align }: Table, render: (node: Nodes) => ReactNode): ReactNode {
  const cellsOf = (row: typeof head, isHead: boolean) =>
    numbered(row?.children ?? []).map(({ item, at }) => {
      const Cell = isHead && item.children.length > 0 ? 'th' : 'td';
      return (
        <Cell key={at} style={{ textAlign: align?.[at] ?? undefined }}>
          {render(item)}
        </Cell>
      );
    });
  return (
    <table>
      <thead>
        <tr>{cellsOf(head, true)}</tr>
      </thead>
      <tbody>
        {numbered(body).map(({ item, at }) => (
          <tr key={at}>{cellsOf(item, false)}</tr>
        ))}
      </tbody>
    </table>
  );
}

function render(node: Nodes, props: MarkdownProps, depth = 0): ReactNode {
  const source = () => props.text.slice(node.position?.start.offset, node.position?.end.offset);
  if (depth > MAX_DEPTH) return source();
  const renderChild = (child: Nodes) => render(child, props, depth + 1);
  if (node.type === 'table') return tableOf(node, renderChild);
  const children: Nodes[] = 'children' in node ? node.children : [];
  const content = numbered(children).map(({ item, at }) => <Fragment key={at}>{renderChild(item)}</Fragment>);

  switch (node.type) {
    case 'root':
      return content;
    case 'tableCell': {
      if (!props.hasDataCells || children.length === 0) return content;
      const written = props.text.slice(children[0]?.position?.start.offset, children.at(-1)?.position?.end.offset);
      return written.replaceAll('\\|', '|').replaceAll('<br>', '\n');
    }
    case 'text':
      return node.value;
    case 'paragraph':
      return <p>{content}</p>;
    // A source's levels need not fit the page's own, so the outline serves to move between them.
    case 'heading':
      return <p className={`h${node.depth}`}>{content}</p>;
    case 'strong':
      return <strong>{content}</strong>;
    case 'emphasis':
      return <em>{content}</em>;
    case 'delete':
      return <del>{content}</del>;
    case 'blockquote':
      return <blockquote>{content}</blockquote>;
    case 'list':
      return node.ordered ? <ol start={node.start ?? 1}>{content}</ol> : <ul>{content}</ul>;
    case 'listItem':
      return <li data-ticked={node.checked ?? undefined}>{content}</li>;
    case 'inlineCode':
      return <code>{node.value}</code>;
    case 'code':
      return <pre>{node.value}</pre>;
    case 'break':
      return <br />;
    case 'thematicBreak':
      return <hr />;
    case 'link':
      return linkTo(node.url, children.length > 0 ? content : node.url, props);
    case 'image':
      return unloadedImage(node.url, node.alt);
    case 'linkReference':
    case 'imageReference': {
      const url = definedUrl(node.identifier, props);
      if (url === undefined) return source();
      return node.type === 'linkReference' ? linkTo(url, content, props) : unloadedImage(url, node.alt);
    }
    case 'definition':
    case 'footnoteDefinition':
      return <div className="markup">{source()}</div>;
    default:
      return /^<br ?\/?>$/.test(source()) ? <br /> : <span className="markup">{source()}</span>;
  }
}

export const Markdown = memo((props: MarkdownProps) => {
  try {
    const declarations = declarationsFor(props);
    const text = declarations + props.text;
    const blocks = parser.parse(text).children;
    const children = blocks.filter(({ position }) => (position?.start.offset ?? 0) >= declarations.length);
    return render({ type: 'root', children }, { ...props, text });
  } catch {
    // Nesting can be too deep for the parser's stack.
    return <pre>{props.text}</pre>;
  }
});

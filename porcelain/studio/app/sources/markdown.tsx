// Markdown to React elements, by way of its syntax tree. No string is ever parsed as HTML, and nothing is loaded.
import { Image } from 'lucide-react';
import type { Nodes, Table } from 'mdast';
import { Fragment, memo, type ReactNode } from 'react';
import { Link } from 'react-router';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { urlOf } from '../data/address.ts';
import { numbered } from '../parts/layout.tsx';

const MAX_DEPTH = 40;
const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false });

interface MarkdownProps {
  text: string;
  /** The document and its build, against which relative links are resolved. */
  path: string;
  build: string | undefined;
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
      return (
        <span className="badge" title={`Not loaded: ${node.url}`}>
          <Image /> {node.alt || 'image'}
        </span>
      );
    default:
      return /^<br ?\/?>$/.test(source()) ? <br /> : <span className="markup">{source()}</span>;
  }
}

export const Markdown = memo((props: MarkdownProps) => {
  try {
    return render(parser.parse(props.text), props);
  } catch {
    // Nesting can be too deep for the parser's stack.
    return <pre>{props.text}</pre>;
  }
});

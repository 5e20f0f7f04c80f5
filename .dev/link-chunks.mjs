// Joins the ES modules of a split bundle into one script, in which each is a function that runs when first imported.
// A command then pays nothing for the chunks of other commands: V8 neither compiles them nor creates their functions.
// An import copies the values that a chunk exports once it has run, so no module may assign to an export later.
import { basename } from 'node:path';
import { init, parse } from 'es-module-lexer';

/** As esbuild writes them without white space. */
const STATIC_IMPORT = /^import(?:(?: ([\w$]+)[ ,])?(?:\*as ([\w$]+) |\{([^}]*)\})?from)?"[^"]+"$/;
const EXPORTS = /export(?:\{([^{}]*)\}| default ([\w$]+\(\)));\s*$/;

/** `a as b,c` as `[['a', 'b'], ['c', 'c']]`. */
const pairsIn = (list) =>
  [...list.matchAll(/([\w$]+)(?: as ?([\w$]+|"[^"]+"))?/g)].map(([, left, right = left]) => [left, right]);

/** What an `import` statement declares, given an expression for its module. Node's modules are their own default. */
function declarationOf(statement, module) {
  const match = STATIC_IMPORT.exec(statement);
  if (!match) throw new Error(`Cannot link ${statement}`);
  const [, whole, namespace, list] = match;
  const importedAs = (name) => (name === 'default' && module.startsWith('require') ? 'imported' : `imported.${name}`);
  const bindings = [
    ...(whole ? [`${whole}=${importedAs('default')}`] : []),
    ...(namespace ? [`${namespace}=imported`] : []),
    ...pairsIn(list ?? '').map(([name, local]) => `${local}=${importedAs(name)}`),
  ];
  return `imported=${module}${bindings.length > 0 ? `;var ${bindings}` : ''}`;
}

function functionOf(code, moduleOf) {
  let body = code;
  for (const { n: path, ss: start, se: end, d: dynamic } of parse(code)[0].toReversed()) {
    if (path === undefined) throw new Error(`Cannot link ${code.slice(start, end)}`);
    const linked =
      dynamic < 0
        ? declarationOf(code.slice(start, end), moduleOf(path))
        : `Promise.resolve().then(()=>${moduleOf(path)})`;
    body = body.slice(0, start) + linked + body.slice(end);
  }
  const [, list = '', commonJs] = EXPORTS.exec(body) ?? [];
  const exported = commonJs ? `default:${commonJs}` : pairsIn(list).map(([local, name]) => `${name}:${local}`);
  return `function(){${body.replace(EXPORTS, '')}\nreturn{${exported}}}`;
}

/** Statements that run the chunk named `entry` and return its exports. `external` gives an expression for any other. */
export async function linkChunks(outputFiles, entry, external) {
  await init;
  const names = outputFiles.map(({ path }) => `./${basename(path)}`);
  const moduleOf = (path) => (names.includes(path) ? `loadChunk(${names.indexOf(path)})` : external(path));
  return `var imported,loaded=[],chunks=[${outputFiles.map(({ text }) => functionOf(text, moduleOf)).join(',\n')}];
function loadChunk(number){return loaded[number]??=chunks[number]()}
return ${moduleOf(`./${entry}`)}`;
}

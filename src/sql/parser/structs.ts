import { parseDataType } from '../../model/data-types.js';
import { UNNAMED } from '../lineage.js';
import { type AstNode, lower, pathOf, stringOf, unwrap } from './nodes.js';

/** The names in a schema such as `id INT, place STRING`. Undefined for any other text. */
export function namesInSchema(text = ''): string[] | undefined {
  if (!/^\s*[\p{L}_`]/u.test(text)) return undefined;

  const type = parseDataType(/^\s*struct\s*</i.test(text) ? text : `struct<${text.trim()}>`);

  return type.kind === 'struct' ? type.fields.map(({ name }) => name.toLowerCase()) : undefined;
}

/** The fields of the struct that a call makes, each with the node that its value comes from. */
export function structMembers(
  call: AstNode | undefined,
): { name: string; node: AstNode | undefined }[] | undefined {
  const [kind, { name: called, args = [] }] = unwrap(call);

  switch (kind === 'function' ? lower(called) : '') {
    case 'from_json':
    case 'from_csv':
    case 'from_xml':
      return namesInSchema(stringOf(args[1]))?.map((name) => ({ name, node: args[0] }));
    case 'named_struct':
      return args.flatMap((key, at) =>
        at % 2 === 0 ? { name: stringOf(key)?.toLowerCase() ?? UNNAMED, node: args[at + 1] } : [],
      );
    case 'struct':
      if (args.some((node) => unwrap(node)[0] === 'star')) return undefined;

      return args.map((node, at) => ({
        name: lower(unwrap(node)[1].alias) || (pathOf(node)?.at(-1) ?? `col${at + 1}`),
        node,
      }));
    default:
      return undefined;
  }
}

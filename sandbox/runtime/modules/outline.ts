// Where the bindings in a file of code stand, taken from the syntax tree that is made to compile it.

export interface Extent {
  start: number;
  end: number;
}

/** A value as it is written. Only a literal object or list has members. */
export interface Outline extends Extent {
  key?: Extent & { isShorthand: boolean };
  /** Set for a literal text. */
  text?: string;
  members?: Map<string, Outline>;
}

/** As much of Babel's path to a node as is used here. */
interface NodePath {
  node: Extent & { type: string; name?: string; value?: unknown; computed?: boolean; shorthand?: boolean };
  scope: { getBinding(name: string): { constant: boolean; path: NodePath } | undefined };
  get(key: "properties" | "elements"): NodePath[];
  get(key: string): NodePath;
  traverse(visitor: Record<string, (path: NodePath) => void>): void;
}

const MAX_DEPTH = 12;
const WRAPPERS = new Set(["TSAsExpression", "TSSatisfiesExpression", "ParenthesizedExpression"]);

/** A Babel plugin that adds each object with a literal `tool` to `found`, by that name. */
export function outlineBindings(found: Map<string, Outline>) {
  const ObjectExpression = (path: NodePath): void => {
    const keys = path.get("properties").map(keyOf);
    const outline = keys.includes("tool") ? outlineOf(path, 0) : undefined;
    const name = outline?.members?.get("tool")?.text;
    if (name === undefined) return;
    // Some other object may speak of a tool too, but only a binding has a target.
    if (!found.has(name) || (keys.includes("target") && !found.get(name)?.members?.has("target")))
      found.set(name, outline!);
  };
  // Before any other plugin has changed the tree.
  return () => ({ pre: ({ path }: { path: NodePath }) => path.traverse({ ObjectExpression }), visitor: {} });
}

function outlineOf(path: NodePath, depth: number): Outline {
  const { type, start, end, name = "", value } = path.node;
  if (depth > MAX_DEPTH) return { start, end };
  if (type === "StringLiteral") return { start, end, text: String(value) };
  if (WRAPPERS.has(type)) return outlineOf(path.get("expression"), depth + 1);
  const declared = type === "Identifier" ? path.scope.getBinding(name) : undefined;
  if (declared?.constant && declared.path.node.type === "VariableDeclarator") {
    const [id, init] = [declared.path.get("id"), declared.path.get("init")];
    if (id.node.type === "Identifier" && init.node) return outlineOf(init, depth + 1);
  }
  if (type === "ArrayExpression") {
    const items = path.get("elements");
    // After a spread or a gap, no index can be told.
    const unsure = items.findIndex(({ node }) => !node || node.type === "SpreadElement");
    const sure = unsure < 0 ? items : items.slice(0, unsure);
    return { start, end, members: new Map(sure.map((item, index) => [String(index), outlineOf(item, depth + 1)])) };
  }
  if (type !== "ObjectExpression") return { start, end };
  const members = path.get("properties").flatMap((property): [string, Outline][] => {
    const key = keyOf(property);
    if (key === undefined) return [];
    const { node } = property.get("key");
    const extent = { start: node.start, end: node.end, isShorthand: property.node.shorthand === true };
    return [[key, { ...outlineOf(property.get("value"), depth + 1), key: extent }]];
  });
  return { start, end, members: new Map(members) };
}

function keyOf(property: NodePath): string | undefined {
  if (property.node.type !== "ObjectProperty" || property.node.computed) return undefined;
  const { name, value } = property.get("key").node;
  return name ?? String(value);
}

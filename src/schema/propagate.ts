/**
 * Spreads findings up a graph that may have cycles, such as that of a schema's messages. Each node that
 * `roots` reach gets its `own` finding, or else the nearest one below it. Nodes that lead to none are left out.
 *
 * @example
 * // For each message, a proto2 required field that it holds at some depth.
 * propagateUp([schema], messagesIn, ({ fields }) => fields.find(isLegacyRequired));
 */
export function propagateUp<Node, Finding>(
  roots: Iterable<Node>,
  childrenOf: (node: Node) => Iterable<Node>,
  own: (node: Node) => Finding | undefined,
): Map<Node, Finding> {
  const found = new Map<Node, Finding>();
  const parents = new Map<Node, Node[]>(Array.from(roots, (root) => [root, []]));
  // Both loops also visit the entries that they add.
  for (const node of parents.keys()) {
    const finding = own(node);
    if (finding !== undefined) found.set(node, finding);
    for (const child of childrenOf(node)) {
      if (!parents.has(child)) parents.set(child, []);
      parents.get(child)?.push(node);
    }
  }
  for (const [node, finding] of found) {
    for (const parent of parents.get(node) ?? []) if (!found.has(parent)) found.set(parent, finding);
  }
  return found;
}

/** Directed edges between nodes, each edge carrying whatever its maker knows about it. */
export class LinkGraph<Node, Edge extends { from: Node; to: Node } = { from: Node; to: Node }> {
  readonly #outgoing: Map<Node, Edge[]>;
  readonly #incoming: Map<Node, Edge[]>;

  constructor(edges: Edge[]) {
    this.#outgoing = Map.groupBy(edges, (edge) => edge.from);
    this.#incoming = Map.groupBy(edges, (edge) => edge.to);
  }

  outgoing(node: Node): Edge[] {
    return this.#outgoing.get(node) ?? [];
  }

  incoming(node: Node): Edge[] {
    return this.#incoming.get(node) ?? [];
  }

  /** The nodes that `start` leads to, nearest first, each with the node that it is first reached from. */
  reach(start: Node, direction: 'forward' | 'backward' | 'both' = 'forward'): Map<Node, Node | undefined> {
    const reached = new Map<Node, Node | undefined>([[start, undefined]]);
    for (const node of reached.keys()) {
      const ahead = direction === 'backward' ? [] : this.outgoing(node).map((edge) => edge.to);
      const behind = direction === 'forward' ? [] : this.incoming(node).map((edge) => edge.from);
      for (const next of [...ahead, ...behind]) if (!reached.has(next)) reached.set(next, node);
    }
    return reached;
  }

  /** A shortest path, with both its ends. */
  path(from: Node, to: Node, direction: 'forward' | 'both' = 'forward'): Node[] | undefined {
    const reached = this.reach(from, direction);
    if (!reached.has(to)) return undefined;
    const path: Node[] = [];
    for (let node: Node | undefined = to; node !== undefined; node = reached.get(node)) path.push(node);
    return path.reverse();
  }
}

/**
 * Gives as many of `newer` as it can a partner of their own in `older`. Each key is tried in turn on those that are
 * left, so the strictest goes first.
 */
export function pairUp<Item>(newer: Item[], older: Item[], keys: ((item: Item) => string)[]): Map<Item, Item> {
  const partners = new Map<Item, Item>();
  for (const keyOf of keys) {
    const taken = new Set(partners.values());
    const free = Map.groupBy(older.filter((item) => !taken.has(item)).reverse(), keyOf);
    for (const item of newer) {
      const partner = partners.get(item) ?? free.get(keyOf(item))?.pop();
      if (partner !== undefined) partners.set(item, partner);
    }
  }
  return partners;
}

interface Column<Item> {
  /** Null for the column that stands for leaving one row unmatched. */
  item: Item | null;
  price: number;
  holder: Edge<Item> | null;
}

interface Edge<Item> {
  row: { edges: Edge<Item>[]; held: Edge<Item> | null };
  column: Column<Item>;
  weight: number;
}

/**
 * The heaviest one-to-one matching: for each row, its column or null. A row lists only the columns that it can take.
 * Each row is added by a shortest augmenting path (Jonker and Volgenant 1987), a search that stays within the row's
 * connected component and stops at the first free column, so thousands of chains cost little more than their overlaps.
 */
export function bestAssignment<Item>(rows: readonly ReadonlyMap<Item, number>[]): (Item | null)[] {
  const columns = new Map<Item, Column<Item>>();
  const placed = rows.map((weights) => {
    const row: Edge<Item>["row"] = { edges: [], held: null };
    for (const [item, weight] of weights) {
      const column = columns.get(item) ?? { item, price: 0, holder: null };
      columns.set(item, column);
      row.edges.push({ row, column, weight });
    }
    row.edges.push({ row, column: { item: null, price: 0, holder: null }, weight: 0 });
    place(row.edges);
    return row;
  });
  return placed.map(({ held }) => held?.column.item ?? null);
}

function place<Item>(edges: readonly Edge<Item>[]): void {
  type Step = { edge: Edge<Item>; distance: number; previous: Step | null };
  const cost = ({ column, weight }: Edge<Item>) => column.price - weight;
  const frontier = new Map<Column<Item>, Step>();
  const settled = new Map<Column<Item>, Step>();
  const reach = (from: readonly Edge<Item>[], base: number, previous: Step | null): Step => {
    for (const edge of from) {
      const distance = base + cost(edge);
      if (settled.has(edge.column) || distance >= (frontier.get(edge.column)?.distance ?? Infinity)) continue;
      frontier.set(edge.column, { edge, distance, previous });
    }
    const nearest = [...frontier.values()].reduce((best, step) => (step.distance < best.distance ? step : best));
    frontier.delete(nearest.edge.column);
    settled.set(nearest.edge.column, nearest);
    return nearest;
  };

  let last = reach(edges, 0, null);
  for (let holder = last.edge.column.holder; holder; holder = last.edge.column.holder) {
    last = reach(holder.row.edges, last.distance - cost(holder), last);
  }
  for (const [column, { distance }] of settled) column.price += last.distance - distance;
  for (let step: Step | null = last; step; step = step.previous) {
    step.edge.column.holder = step.edge;
    step.edge.row.held = step.edge;
  }
}

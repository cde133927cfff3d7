/** The values of the view Values as text, laid out as `nimtab export` does it. */

/** The numbers of the heap with this index, where each goes up to `last` and the last changes fastest. */
export function heapAt(index: number, width: number, last: number): number[] {
  return Array.from(
    { length: width },
    (_, at) => Math.floor(index / (last + 1) ** (width - 1 - at)) % (last + 1),
  );
}

/** The values in the order in which the OEIS lists them: for two numbers, by antidiagonals. */
function inOrder(values: number[], width: number, last: number): number[] {
  if (width === 1) return values;
  const diagonal = (sum: number) =>
    Array.from({ length: sum + 1 }, (_, first) => values[first * (last + 1) + sum - first] ?? 0);
  return Array.from({ length: last + 1 }, (_, sum) => diagonal(sum)).flat();
}

/** A b-file has no order for heaps of over two numbers, which get CSV. */
export function listed(
  format: string,
  values: number[],
  parameters: string[],
  last: number,
): string {
  const width = parameters.length;
  const lines = (all: (string | number)[]): string => `${all.join("\n")}\n`;
  if (format === "list") {
    const row = (index: number): string =>
      values.slice(index * (last + 1), (index + 1) * (last + 1)).join(", ");
    return lines(Array.from({ length: values.length / (last + 1) }, (_, index) => row(index)));
  }
  if (format === "bfile" && width <= 2)
    return lines(inOrder(values, width, last).map((value, index) => `${index} ${value}`));
  return lines([
    `${parameters},grundy`,
    ...values.map((value, index) => `${heapAt(index, width, last)},${value}`),
  ]);
}

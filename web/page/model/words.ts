/** Numbers and lists in sentences. */

/** Like `1,000`. */
export function grouped(number: number | string): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Like `1 move` or `1,000 moves`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Like `1, 3 or 4`. */
export function either(items: string[]): string {
  return [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" or ");
}

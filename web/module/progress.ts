/** Hears the share of a long call's work that is done, from 0 to 1. */
export type Progress = (share: number) => void;

let listener: Progress | undefined;

/** The engine calls this while it solves. */
export function report(share: number): void {
  listener?.(share);
}

/** Runs `work`, and lets `progress` hear of it. */
export function reporting<T>(progress: Progress | undefined, work: () => T): T {
  listener = progress;
  try {
    return work();
  } finally {
    listener = undefined;
  }
}

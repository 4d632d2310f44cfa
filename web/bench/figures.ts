import assert from "node:assert/strict";
import type { TestContext } from "node:test";

export function percentile(samples: number[], percent: number): number {
  assert.ok(samples.length > 0, "nothing was measured");
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1]!;
}

/** Reports a figure, and fails if it is above its target. */
export function atMost(t: TestContext, figure: number, target: number, unit: string): void {
  t.diagnostic(`${Number(figure.toPrecision(3))} ${unit} (target ${target})`);
  assert.ok(figure <= target, `${figure} ${unit}: the target is at most ${target}`);
}

/** Holds one percentile of some times to a target, and reports their median beside it. */
export function timesAtMost(t: TestContext, ms: number[], percent: number, target: number): void {
  t.diagnostic(`${percentile(ms, 50).toFixed(2)} ms at the median of ${ms.length}`);
  atMost(t, percentile(ms, percent), target, percent === 100 ? "ms at worst" : `ms at p${percent}`);
}

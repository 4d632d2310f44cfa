import { byId, element, svgElement } from "../sdk/dom.ts";
import { sum } from "./format.ts";
import { empty } from "./parts.ts";

export interface Series {
  name: string;
  /** One for each label. A line passes over a missing one, and a stack counts it as 0. */
  values: (number | undefined)[];
}

export interface ChartStyle {
  format(value: number): string;
  /** Draw areas on top of each other, rather than lines. */
  stacked?: boolean;
  /** The axis reaches at least this high. */
  least: number;
  ifEmpty: string;
}

const COLOURS = 16;
const GRID_STEPS = 4;

export function colour(index: number): string {
  return `var(--series-${index % COLOURS})`;
}

/** Values over time. The legend gives the newest ones, or those under the pointer. */
export class Chart {
  readonly #box: HTMLElement;
  readonly #plot = element("div", { class: "plot" });
  readonly #legend = element("ul", { class: "legend" });
  #labels: string[] = [];
  #series: Series[] = [];
  /** How far across the plot the pointer is, from 0 to 1. */
  #pointer: number | undefined;

  constructor(
    id: string,
    private readonly style: ChartStyle,
  ) {
    this.#box = byId(id);
    this.#plot.addEventListener("pointermove", ({ clientX }) => {
      const { left, width } = this.#plot.getBoundingClientRect();
      this.#point(Math.min(Math.max((clientX - left) / width, 0), 1));
    });
    this.#plot.addEventListener("pointerleave", () => this.#point(undefined));
  }

  show(labels: string[], series: Series[]): void {
    [this.#labels, this.#series] = [labels, series];
    if (labels.length === 0 || series.length === 0)
      return this.#box.replaceChildren(empty(this.style.ifEmpty));

    const heights = series.map(({ values }, s) =>
      this.style.stacked
        ? values.map((_, i) => sum(series.slice(0, s + 1).map((below) => below.values[i] ?? 0)))
        : values,
    );
    const top = roundTop(Math.max(this.style.least, ...heights.flat().map((height) => height ?? 0)));
    const picture = svgElement("svg", {
      viewBox: "0 0 1 1",
      preserveAspectRatio: "none",
      "aria-hidden": "true",
    });
    // Lower series go in front, so that an empty one does not recolour the edge under it.
    heights.forEach((values, s) => picture.prepend(this.#shape(values, heights[s - 1], top, s)));

    const ticks = Array.from({ length: GRID_STEPS + 1 }, (_, i) =>
      this.style.format(top * (1 - i / GRID_STEPS)),
    );
    const axis = (name: string, texts: (string | undefined)[]) =>
      element(
        "div",
        { class: name, "aria-hidden": "true" },
        ...texts.map((text) => element("span", {}, text ?? "")),
      );
    this.#plot.replaceChildren(axis("y-axis", ticks), picture, axis("x-axis", [labels[0], labels.at(-1)]));
    if (!this.#plot.isConnected) this.#box.replaceChildren(this.#plot, this.#legend);
    this.#point(this.#pointer);
  }

  #shape(
    values: Series["values"],
    below: Series["values"] | undefined,
    top: number,
    index: number,
  ): SVGElement {
    const points = (heights: Series["values"]) =>
      // One value alone is drawn right across.
      (heights.length === 1 ? [...heights, ...heights] : heights).flatMap((height, i, all) =>
        height === undefined ? [] : `${i / (all.length - 1)},${1 - height / top}`,
      );
    const shape = svgElement("g", {}, svgElement("polyline", { points: points(values).join(" ") }));
    if (this.style.stacked) {
      const floor = points(below ?? [0]).toReversed();
      shape.prepend(svgElement("polygon", { points: [...points(values), ...floor].join(" ") }));
    }
    shape.style.color = colour(index);
    return shape;
  }

  #point(across: number | undefined): void {
    this.#pointer = across;
    const last = this.#labels.length - 1;
    const at = Math.round((across ?? 1) * last);
    this.#plot.style.setProperty("--cursor", `${(100 * at) / Math.max(last, 1)}%`);
    this.#plot.dataset.label = this.#labels[at];
    const entries = this.#series.map(({ name, values }, s) => {
      const value = values[at];
      const entry = element(
        "li",
        {},
        name,
        element("strong", {}, value === undefined ? "–" : this.style.format(value)),
      );
      entry.style.setProperty("--colour", colour(s));
      return entry;
    });
    this.#legend.replaceChildren(...entries);
  }
}

/** The least top for which every grid line has a round value. */
function roundTop(peak: number): number {
  const unit = 10 ** Math.floor(Math.log10(peak / GRID_STEPS));
  const steps = unit === 1 ? [1, 2, 5, 10] : [1, 2, 2.5, 5, 10];
  return GRID_STEPS * unit * (steps.find((step) => step * unit * GRID_STEPS >= peak * (1 - 1e-9)) ?? 10);
}

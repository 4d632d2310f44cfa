import { svgElement } from "../sdk/dom.ts";

/** A word-sized chart of a tag's uses, oldest first. */
export function trendLine(uses: number[]): SVGElement {
  const [width, height] = [72, 20];
  const peak = Math.max(...uses);
  const points = uses.map(
    (count, i) => `${(width * i) / (uses.length - 1)},${height * (1 - count / (peak || 1))}`,
  );
  const label = `Use over time: ${uses.at(-1)} lately, ${peak} at the peak`;
  return svgElement(
    "svg",
    { class: "trend", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    svgElement("polyline", { points: points.join(" ") }),
  );
}

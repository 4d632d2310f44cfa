import { element } from "../../sdk/dom.ts";
import { report } from "../api.ts";
import { Chart, colour } from "../chart.ts";
import { count, moment, percent } from "../format.ts";
import { draw, line, tagLink } from "../parts.ts";
import type { Class } from "../reports.ts";

const shares = new Chart("shares-chart", {
  format: percent,
  stacked: true,
  least: 0.2,
  ifEmpty: "No post has been classified yet.",
});

const origins = {
  concept: "Named in the ontology",
  ontology: "Correlated with a concept",
  posts: "Correlated with those in turn",
};

export async function showClasses(): Promise<void> {
  const { periods, classes } = await report("classes");
  const labels = periods.map(({ from }, i) => (from ? moment(from) : `Part ${i + 1} of ${periods.length}`));
  shares.show(
    labels,
    classes.map(({ name, shares: values }) => ({ name, values })),
  );
  draw("class-list", classes, () => classes.map(card));
}

function card({ name, share, tags }: Class, index: number): HTMLElement {
  const title = element("h2", { class: "keyed" }, name);
  title.style.setProperty("--colour", colour(index));
  const groups = Object.entries(origins).flatMap(([origin, words]) => {
    const links = tags
      .filter((tag) => tag.origin === origin)
      .map(({ tag, uses, via }) => tagLink(tag, `${count(uses)} uses${via ? `, by way of ${via}` : ""}`));
    return links.length ? [element("h3", { class: "muted" }, words), line(...links)] : [];
  });
  return element(
    "section",
    { class: "card stack" },
    element("div", { class: "row spread" }, title, element("strong", {}, percent(share))),
    ...(groups.length ? groups : [element("p", { class: "muted" }, "No post has its tags yet.")]),
  );
}

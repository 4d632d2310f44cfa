// The pieces that the console's pages are made of.
import { byId, element } from "../sdk/dom.ts";

export type Content = Node | string;

const drawn = new Map<string, string>();

/** Fills an element anew only if its data changed, and keeps the keyboard's place in it. */
export function draw(id: string, data: unknown, content: () => Content | Content[]): void {
  const key = JSON.stringify(data ?? null);
  if (drawn.get(id) === key) return;
  drawn.set(id, key);
  const stops = () => [...byId(id).querySelectorAll<HTMLElement>("a, button, [tabindex]")];
  const focused = stops().find((stop) => stop === document.activeElement);
  const nameOf = (stop: HTMLElement) => stop.ariaLabel ?? stop.textContent;
  byId(id).replaceChildren(...[content()].flat());
  if (focused)
    stops()
      .find((stop) => nameOf(stop) === nameOf(focused))
      ?.focus({ preventScroll: true });
}

/** A heading that begins with ">" is for a column of figures, which is set to the right. */
export function table(headings: string[], rows: Content[][], ifEmpty: string): HTMLElement {
  if (rows.length === 0) return empty(ifEmpty);
  const row = (kind: "th" | "td", cells: Content[]) =>
    element(
      "tr",
      {},
      ...cells.map((cell, i) => element(kind, headings[i]?.startsWith(">") ? { class: "figure" } : {}, cell)),
    );
  const head = element(
    "thead",
    {},
    row(
      "th",
      headings.map((heading) => heading.replace(">", "")),
    ),
  );
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  // On a phone it scrolls sideways, which the keyboard must be able to do too.
  const scroller = {
    class: "table",
    tabindex: "0",
    role: "group",
    "aria-label": `Table of ${head.querySelector("th")?.textContent}`,
  };
  return element("div", scroller, element("table", {}, head, body));
}

export function empty(text: string): HTMLElement {
  return element("p", { class: "empty muted" }, text);
}

export function badge(text: string, tone: "good" | "bad" | "warm" | "plain" = "plain"): HTMLElement {
  return element("span", { class: `badge ${tone}` }, text);
}

export function line(...contents: Content[]): HTMLElement {
  return element("div", { class: "row" }, ...contents);
}

export function withDetail(main: Content, detail: string): HTMLElement {
  return element("div", {}, main, element("p", { class: "muted" }, detail));
}

export function tagAddress(tag: string): string {
  return `#tags/${encodeURIComponent(tag)}`;
}

/** A tag, which leads to its correlated tags. */
export function tagLink(tag: string, title = ""): HTMLElement {
  return element("a", { class: "tag", href: tagAddress(tag), title }, `#${tag}`);
}

/** A bar filled from 0 to 1, and its figure. */
export function bar(fill: number, figure: string): HTMLElement {
  const made = element("span", { class: "bar" }, figure);
  made.style.setProperty("--fill", `${100 * fill}%`);
  return made;
}

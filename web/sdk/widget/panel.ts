import tokens from "../../design/tokens.css" with { type: "text" };
import type { Suggestion } from "../answers.ts";
import { element } from "../dom.ts";
import type { Field } from "./field.ts";
import styles from "./panel.css" with { type: "text" };
import { findSpot } from "./placement.ts";
import { reason } from "./reason.ts";

export interface Choices {
  suggestions: Suggestion[];
  /** The index of the suggestion that Enter would take, or -1. */
  active: number;
  completing: boolean;
}

export interface PanelEvents {
  accept(tag: string): void;
  dismiss(tag: string): void;
}

// Pages open pop-ups and move boxes without any event that says so.
const REPLACE_EVERY_MS = 120;
// A screen reader should echo the typing, and hear of tags only in a pause.
const ANNOUNCE_AFTER_MS = 900;

/** Draws the chips, in a closed shadow root: inside `container`, or else floating by the field. */
export class Panel {
  /** Whether the keys may go to the chips: they are in sight, and no pop-up of the page competes. */
  reachable = false;

  readonly #host = element("hashlight-widget" as "div");
  readonly #list = element("div", { role: "listbox", "aria-label": "Suggested hashtags" });
  readonly #note = element("span", { class: "note", "data-text": "" });
  readonly #frame = element("div", { class: "panel", hidden: "" }, this.#list, this.#note);
  readonly #voice = element("div", { role: "status" });
  readonly #ruler = element("div", { class: "ruler" });
  #chips = new Map<string, HTMLElement>();
  #spoken = "";
  #speakTimer: ReturnType<typeof setTimeout> | undefined;
  #placeTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly field: Field,
    private readonly container: Element | undefined,
    private readonly events: PanelEvents,
  ) {
    const root = this.#host.attachShadow({ mode: "closed" });
    root.append(this.#frame, this.#voice, this.#ruler);
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(tokens + styles);
    try {
      root.adoptedStyleSheets = [sheet];
    } catch {
      // Older Firefox refuses this to content scripts, but exempts their <style> from the page's CSP.
      root.append(element("style", {}, tokens + styles));
    }

    // The box keeps the focus, and the page does not take a click here for a click outside its dialog.
    this.#frame.addEventListener("mousedown", (event) => event.preventDefault());
    for (const type of ["pointerdown", "mousedown", "click"]) {
      this.#frame.addEventListener(type, (event) => event.stopPropagation());
    }
    if (!container) this.#frame.popover = "manual";
    this.#mount();
  }

  set note(text: string) {
    this.#note.dataset.text = text;
  }

  /** Tells assistive technology that the chips are for an older draft, and about to change. */
  set busy(busy: boolean) {
    this.#list.setAttribute("aria-busy", String(busy));
  }

  draw({ suggestions, active, completing }: Choices): void {
    // A chip that stays keeps its element, so it neither flickers nor loses a click in progress.
    const chips = new Map<string, HTMLElement>();
    suggestions.forEach((suggestion, i) => {
      const key = [suggestion.tag, suggestion.new, suggestion.trending, completing].join(" ");
      const chip = this.#chips.get(key) ?? this.#chip(suggestion, completing);
      chip.setAttribute("aria-label", spoken(suggestion));
      chip.setAttribute("aria-selected", String(i === active));
      chip.title = reason(suggestion);
      chips.set(key, chip);
    });
    for (const [key, chip] of this.#chips) if (!chips.has(key)) chip.remove();
    [...chips.values()].forEach((chip, i) => {
      if (this.#list.children[i] !== chip) this.#list.insertBefore(chip, this.#list.children[i] ?? null);
    });
    this.#chips = chips;

    this.#frame.hidden = chips.size === 0;
    this.place();
    this.#announce(suggestions, active);
  }

  place(): void {
    clearTimeout(this.#placeTimer);
    this.reachable = !this.#frame.hidden;
    if (this.reachable) this.#frame.dir = getComputedStyle(this.field.box).direction;
    if (this.container) return;

    this.#mount();
    this.#frame.togglePopover(this.reachable);
    if (!this.reachable) return;

    const { box } = this.field;
    const { style } = this.#frame;
    style.colorScheme = schemeOf(box);
    style.maxWidth = `min(100vw - 12px, ${Math.max(box.offsetWidth, 280)}px)`;
    const textBottom = this.field.textBottom(this.#ruler);
    const spot = box.offsetWidth
      ? findSpot(box, textBottom, this.#frame.getBoundingClientRect(), this.#host)
      : undefined;
    style.visibility = spot ? "" : "hidden";
    style.left = `${spot?.x ?? 0}px`;
    style.top = `${spot?.y ?? 0}px`;
    this.reachable = spot?.crowded === false;
    if (box.isConnected) this.#placeTimer = setTimeout(() => this.place(), REPLACE_EVERY_MS);
  }

  remove(): void {
    clearTimeout(this.#placeTimer);
    clearTimeout(this.#speakTimer);
    this.#host.remove();
  }

  /** Outside a modal dialog the chips could be neither clicked nor heard. */
  #mount(): void {
    if (this.#host.isConnected) return;
    const dialog = this.field.box.closest('dialog, [role="dialog"]');
    (this.container ?? (dialog?.isConnected ? dialog : document.body)).append(this.#host);
  }

  #chip({ tag, new: isNew, trending }: Suggestion, completing: boolean): HTMLElement {
    const chip = element("div", { role: "option" }, words("tag", `#${tag}`));
    if (isNew) chip.append(words("mark", "new"));
    if (trending) chip.append(words("mark", "trending"));
    const cross = words("dismiss", "×");
    cross.title = "Not this tag";
    if (!completing) chip.append(cross);
    chip.addEventListener("click", ({ target }) => this.events[target === cross ? "dismiss" : "accept"](tag));
    return chip;
  }

  #announce(suggestions: Suggestion[], active: number): void {
    const chosen = suggestions[active];
    const tags = suggestions.map(({ tag }) => tag).join(", ");
    const text = chosen
      ? `${spoken(chosen)}, ${active + 1} of ${suggestions.length}`
      : tags && `Suggested hashtags: ${tags}. Press Alt and Down Arrow to choose.`;
    if (text === this.#spoken) return;
    this.#spoken = text;
    clearTimeout(this.#speakTimer);
    const speak = () => this.#voice.replaceChildren(words("", text));
    this.#speakTimer = setTimeout(speak, chosen ? 0 : ANNOUNCE_AFTER_MS);
  }
}

function spoken({ tag, new: isNew, trending }: Suggestion): string {
  return `#${tag}${isNew ? ", new" : ""}${trending ? ", trending" : ""}`;
}

function words(role: string, text: string): HTMLElement {
  return element("span", { class: role, "data-text": text });
}

/** Sites have themes of their own, whatever the system's is. Light text means a dark one. */
function schemeOf(box: Element): string {
  const [, red, green, blue] = /^rgba?\((\d+), (\d+), (\d+)/.exec(getComputedStyle(box).color) ?? [];
  if (red === undefined) return "light dark";
  return Number(red) + Number(green) + Number(blue) > 3 * 128 ? "dark" : "light";
}

import type { Answer, Suggestion, SuggestOptions, Topic } from "../answers.ts";
import { type Network, networks, type Rules } from "../networks.ts";
import { caveat, type Status } from "../status.ts";
import { type Draft, planEdit, signBefore } from "./edit.ts";
import { type Field, fieldOf } from "./field.ts";
import { type Choices, Panel } from "./panel.ts";

/** What the widget needs of a `Suggester`. */
export interface Source {
  answer(text: string, options: SuggestOptions): Promise<Answer>;
  accept(tag: string): Promise<void>;
  dismiss(tag: string): Promise<void>;
  status(): Promise<Status>;
  subscribe(listener: (status: Status) => void): () => void;
}

export interface WidgetOptions {
  /** Offer only tags that this network links and has room for. The default is the box's `maxlength`. */
  network?: Network | Rules | undefined;
  /** Draw the chips inside this element, rather than floating by the box. */
  container?: Element | undefined;
  /** How many chips to show at most. The default is 4. */
  max?: number | undefined;
  /** Say beside the chips when the model is offline, stale or the starter. The default is true. */
  caveats?: boolean | undefined;
  /** Called with the suggestions on show, and the draft's topic, whenever they are drawn. */
  onChange?: ((suggestions: Suggestion[], topic: Topic | undefined) => void) | undefined;
}

// Asked for beyond `max`, to make up for tags that are dismissed or do not fit.
const SPARE_TAGS = 4;
const SETTLE_MS = 400;
const NOTHING: Choices = { suggestions: [], active: -1, completing: false };

/** Hashtag chips that follow the typing in one box. */
export class Widget {
  readonly #field: Field;
  readonly #panel: Panel;
  readonly #rules: Rules | undefined;
  readonly #detached = new AbortController();

  #shown = NOTHING;
  #topic: Topic | undefined;
  /** The draft that `#shown` answers, and the newest one seen. */
  #answered: Draft | undefined;
  #latest: Draft | undefined;
  /** A draft that the writer has paused on, so that its last word counts as finished. */
  #settled: Draft | undefined;
  #settleTimer: ReturnType<typeof setTimeout> | undefined;
  #asking = false;
  #composing = false;
  /** What the writer closed, as `placeInDraft` names it. */
  #closedAt: string | undefined;
  readonly #dismissed = new Set<string>();

  constructor(
    target: Element | null,
    private readonly source: Source,
    private readonly options: WidgetOptions = {},
  ) {
    this.#field = fieldOf(target);
    this.#rules = rulesOf(options.network, this.#field.box);
    this.#panel = new Panel(this.#field, options.container, {
      accept: (tag) => void this.#accept(tag),
      dismiss: (tag) => this.#dismiss(tag),
    });
    this.#listen();
    this.#update();
  }

  /** Asks again. Call it after setting a textarea's value from code, which fires no event. */
  refresh(): void {
    this.#latest = undefined;
    this.#update();
  }

  /** Writes a tag after the caret's word, as a click on its chip would. */
  async insert(tag: string): Promise<void> {
    await this.#write(tag, this.#shown.completing && this.#shown.suggestions.some((s) => s.tag === tag));
  }

  detach(): void {
    this.#detached.abort();
    this.#panel.remove();
  }

  #listen(): void {
    const { box } = this.#field;
    const { signal } = this.#detached;
    const update = () => this.#update();
    for (const type of ["input", "focusin", "focusout", "keyup"])
      box.addEventListener(type, update, { signal });
    document.addEventListener("selectionchange", update, { signal, capture: true });
    box.addEventListener("compositionstart", () => (this.#composing = true), { signal });
    box.addEventListener("compositionend", () => this.#endComposition(), { signal });
    // On the window and capturing, to come before the editor's own handlers.
    addEventListener("keydown", (event) => this.#onKey(event), { signal, capture: true });
    addEventListener("scroll", () => this.#panel.place(), { signal, capture: true, passive: true });

    // Lexical and Draft.js cancel the browser's edit and make their own, so no input event follows.
    const observer = new MutationObserver(update);
    observer.observe(box, { subtree: true, childList: true, characterData: true });

    const showCaveat = (status: Status) =>
      (this.#panel.note = this.options.caveats === false ? "" : caveat(status));
    this.source.status().then(showCaveat, report);
    const unsubscribe = this.source.subscribe((status) => {
      showCaveat(status);
      this.refresh();
    });
    signal.addEventListener("abort", () => {
      observer.disconnect();
      unsubscribe();
    });
  }

  #endComposition(): void {
    this.#composing = false;
    this.refresh();
  }

  #hasFocus(): boolean {
    const { box } = this.#field;
    return box.contains((box.getRootNode() as Document | ShadowRoot).activeElement);
  }

  #update(): void {
    if (this.#composing || this.#detached.signal.aborted) return;
    const draft = this.options.container || this.#hasFocus() ? this.#field.read() : undefined;
    if (draft?.text.trim()) {
      if (sameDraft(draft, this.#latest)) return;
      this.#latest = draft;
      if (!this.#asking) void this.#ask();
      return;
    }
    if (draft) {
      this.#dismissed.clear();
      this.#closedAt = undefined;
    }
    this.#latest = this.#topic = undefined;
    this.#show(NOTHING);
  }

  /** One question is out at a time, so fast typing never queues up, and a late answer is dropped. */
  async #ask(): Promise<void> {
    this.#panel.busy = this.#asking = true;
    for (let draft = this.#latest; draft; draft = draft === this.#latest ? undefined : this.#latest) {
      const n = (this.options.max ?? 4) + SPARE_TAGS;
      const caret = sameDraft(draft, this.#settled) ? undefined : draft.caret;
      const options = { n, caret, wideTags: this.#rules?.wideTags };
      const answer = await this.source.answer(draft.text, options).catch(report);
      if (draft === this.#latest && !this.#composing && !this.#detached.signal.aborted) {
        this.#present(draft, answer ?? { suggestions: [] });
      }
    }
    this.#panel.busy = this.#asking = false;
  }

  #present(draft: Draft, answer: Answer): void {
    const completing = answer.completing !== undefined;
    if (this.#closedAt && this.#closedAt !== placeInDraft(draft, completing)) this.#closedAt = undefined;
    const suggestions = (this.#closedAt ? [] : answer.suggestions)
      .filter(({ tag, likely }) => completing || (likely && !this.#dismissed.has(tag)))
      .filter(({ tag }) => planEdit(draft, tag, completing, this.#rules))
      .slice(0, this.options.max ?? 4);

    // A fresher model must not swap the tag under a finger that is about to press Enter.
    const held = sameDraft(draft, this.#answered) ? this.#shown.suggestions[this.#shown.active] : undefined;
    const kept = suggestions.findIndex(({ tag }) => tag === held?.tag);
    this.#answered = draft;
    this.#topic = answer.topic;
    this.#show({ suggestions, completing, active: completing ? Math.max(kept, 0) : kept });

    if (completing || sameDraft(draft, this.#settled) || !/\S/.test(draft.text.charAt(draft.caret - 1)))
      return;
    clearTimeout(this.#settleTimer);
    this.#settleTimer = setTimeout(() => {
      if (!sameDraft(draft, this.#latest)) return;
      this.#settled = draft;
      this.refresh();
    }, SETTLE_MS);
  }

  #show(choices: Choices): void {
    this.#shown = choices;
    this.#panel.draw(choices);
    this.options.onChange?.(choices.suggestions, this.#topic);
  }

  #onKey(event: KeyboardEvent): void {
    // A key that a page's script made up must not get it a tag from the writer's history.
    if (!event.isTrusted || event.isComposing || this.#composing || !this.#hasFocus()) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey || this.#shown.suggestions.length === 0) return;

    const action = this.#actionOf(event);
    if (!action) return;
    // While the page's own pop-up is open, the keys are its keys.
    if (this.#panel.reachable) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    if (this.#panel.reachable || event.key === "Escape") action();
  }

  #actionOf({ key, altKey, repeat }: KeyboardEvent): (() => void) | undefined {
    const { suggestions, active, completing } = this.#shown;
    const draft = this.#field.read();
    if (key === "Escape") return () => this.#close(completing);
    if (!sameDraft(draft, this.#answered)) return undefined;

    const step = (by: number) => () =>
      this.#show({ ...this.#shown, active: (active + by + suggestions.length) % suggestions.length });
    const chosen = suggestions[active];
    if (!chosen) {
      const nowhereToGo = !repeat && draft.caret === draft.text.length;
      return key === "ArrowDown" && (altKey || nowhereToGo) ? step(1) : undefined;
    }

    const rightward = getComputedStyle(this.#field.box).direction === "rtl" ? -1 : 1;
    const accept = () => void this.#accept(chosen.tag);
    const always = { ArrowDown: step(1), ArrowUp: step(-1), Enter: accept, Tab: accept };
    // Inside a hashtag these three go on editing it.
    const outsideTag = {
      ArrowRight: step(rightward),
      ArrowLeft: step(-rightward),
      Delete: () => this.#dismiss(chosen.tag),
    };
    const actions: Record<string, () => void> = completing ? always : { ...always, ...outsideTag };
    return actions[key];
  }

  #close(completing: boolean): void {
    this.#closedAt = placeInDraft(this.#field.read(), completing);
    this.#show(NOTHING);
  }

  async #accept(tag: string): Promise<void> {
    if (this.#composing) {
      // Phone keyboards compose every word. Leaving the box makes them hand it over.
      this.#field.box.blur();
      this.#field.box.focus();
    }
    const { completing } = this.#shown;
    if (completing && !sameDraft(this.#field.read(), this.#answered)) return;
    await this.#write(tag, completing);
  }

  async #write(tag: string, completing: boolean): Promise<void> {
    const edit = planEdit(this.#field.read(), tag, completing, this.#rules);
    if (!edit) return;
    this.#show(NOTHING);
    // Where no space follows, the caret ends the new tag, which must not open its completions.
    this.#closedAt = `tag ${edit.start + edit.text.indexOf("#")}`;
    await this.#field.write(edit);
    this.refresh();
    await this.source.accept(tag).catch(report);
  }

  #dismiss(tag: string): void {
    this.#dismissed.add(tag);
    this.#show({ ...NOTHING, suggestions: this.#shown.suggestions.filter((shown) => shown.tag !== tag) });
    this.source.dismiss(tag).catch(report);
  }
}

/** Closed chips stay closed within one hashtag, or until another word is begun. */
function placeInDraft(draft: Draft, completing: boolean): string {
  return completing
    ? `tag ${signBefore(draft)}`
    : `word ${draft.text.trim().split(/\s+|(?<=[。、！？])/).length}`;
}

function sameDraft(a: Draft, b: Draft | undefined): boolean {
  return a.text === b?.text && a.caret === b.caret;
}

function rulesOf(network: Network | Rules | undefined, box: HTMLElement): Rules | undefined {
  if (typeof network === "object") return network;
  if (network !== undefined) {
    if (network in networks) return networks[network];
    throw new RangeError(`"${network}" is not one of ${Object.keys(networks).join(", ")}.`);
  }
  const limit = Number(box.getAttribute("maxlength"));
  return limit > 0 ? { limit, length: (text) => text.length, tag: /./ } : undefined;
}

/** Writing must go on when suggesting fails. */
function report(error: unknown): undefined {
  console.warn("Hashlight:", error);
}

import type { Draft, Edit } from "./edit.ts";
import type { Field } from "./field.ts";

const WRAPPING_STYLES = [
  "fontFamily",
  "fontSize",
  "fontWeight",
  "lineHeight",
  "letterSpacing",
  "padding",
] as const;

/** A textarea or a text input. */
export class PlainField implements Field {
  constructor(readonly box: HTMLTextAreaElement | HTMLInputElement) {}

  read(): Draft {
    return { text: this.box.value, caret: this.box.selectionEnd ?? 0 };
  }

  async write({ start, end, text }: Edit): Promise<void> {
    this.box.focus();
    this.box.setSelectionRange(start, end);
    // Deprecated, but still the only way to edit that the browser's undo knows about.
    document.execCommand("insertText", false, text);
  }

  textBottom(ruler: HTMLElement): number {
    const style = getComputedStyle(this.box);
    for (const name of WRAPPING_STYLES) ruler.style[name] = style[name];
    ruler.style.width = `${this.box.clientWidth}px`;
    // The full stop gives an empty last line its height.
    ruler.textContent = `${this.box.value}.`;
    const height = ruler.offsetHeight - parseFloat(style.paddingBottom);
    return this.box.getBoundingClientRect().top + this.box.clientTop + height - this.box.scrollTop;
  }
}

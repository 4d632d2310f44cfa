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
    const { box } = this;
    // A long text need not be laid out twice to learn that it fills the box.
    if (box.scrollHeight > box.clientHeight) return box.getBoundingClientRect().bottom;
    const style = getComputedStyle(box);
    for (const name of WRAPPING_STYLES) ruler.style[name] = style[name];
    ruler.style.width = `${box.clientWidth}px`;
    // The full stop gives an empty last line its height.
    if (ruler.textContent !== `${box.value}.`) ruler.textContent = `${box.value}.`;
    const height = ruler.offsetHeight - parseFloat(style.paddingBottom);
    return box.getBoundingClientRect().top + box.clientTop + height - box.scrollTop;
  }
}

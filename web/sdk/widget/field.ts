import type { Draft, Edit } from "./edit.ts";
import { PlainField } from "./plain-field.ts";
import { RichField } from "./rich-field.ts";

/** A box that people write in, whichever editor runs it. */
export interface Field {
  readonly box: HTMLElement;
  read(): Draft;
  /** Makes the edit as the writer would, so that the editor's state and undo history follow. */
  write(edit: Edit): Promise<void>;
  /** How far down the viewport the text reaches. `ruler` is a hidden element, free to measure with. */
  textBottom(ruler: HTMLElement): number;
}

export const EDITABLE = 'textarea, [contenteditable]:not([contenteditable="false"])';

/** The field for a text box, an editor's editable element, or an element around either. */
export function fieldOf(target: Element | null): Field {
  if (target instanceof HTMLInputElement && target.type === "text") return new PlainField(target);
  const box = target?.matches(EDITABLE) ? target : target?.querySelector(EDITABLE);
  if (box instanceof HTMLTextAreaElement) return new PlainField(box);
  if (box instanceof HTMLElement) return new RichField(box);
  throw new TypeError("Hashlight attaches to a textarea, a text input or an editable element.");
}

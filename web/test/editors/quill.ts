import Quill from "quill";
import type { Editor } from "./page.ts";

export function mount(element: HTMLElement): Editor {
  const quill = new Quill(element);
  return { text: () => quill.getText().slice(0, -1), clear: () => quill.setText("") };
}

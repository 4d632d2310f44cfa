import { createElement } from "react";
import { createRoot } from "react-dom/client";
import type { Editor } from "./page.ts";

export function mount(element: HTMLElement): Editor {
  const root = createRoot(element);
  let value = "";
  const set = (next: string) => {
    value = next;
    const onChange = ({ target }: { target: HTMLTextAreaElement }) => set(target.value);
    root.render(createElement("textarea", { className: "autosuggest-textarea__textarea", value, onChange }));
  };
  set("");
  return { text: () => value, clear: () => set("") };
}

import { HashtagNode, registerLexicalHashtag } from "@lexical/hashtag";
import { createEmptyHistoryState, registerHistory } from "@lexical/history";
import { registerPlainText } from "@lexical/plain-text";
import { $createParagraphNode, $getRoot, createEditor } from "lexical";
import type { Editor } from "./page.ts";

export function mount(element: HTMLElement): Editor {
  const lexical = createEditor({ nodes: [HashtagNode], onError: reportError });
  element.contentEditable = "true";
  lexical.setRootElement(element);
  registerPlainText(lexical);
  registerLexicalHashtag(lexical);
  registerHistory(lexical, createEmptyHistoryState(), 300);
  const clear = () => lexical.update(() => $getRoot().clear().append($createParagraphNode()));
  clear();
  return { text: () => lexical.read(() => $getRoot().getTextContent()), clear };
}

import { CompositeDecorator, Editor as DraftEditor, EditorState } from "draft-js";
import { createElement, type PropsWithChildren } from "react";
import { createRoot } from "react-dom/client";
import type { Editor } from "./page.ts";

const hashtags = new CompositeDecorator([
  {
    strategy(block, found) {
      for (const { index, 0: tag } of block.getText().matchAll(/#\w+/g)) found(index, index + tag.length);
    },
    component: ({ children }: PropsWithChildren) => createElement("b", null, children),
  },
]);

export function mount(element: HTMLElement): Editor {
  const root = createRoot(element);
  let editorState: EditorState;
  const onChange = (next: EditorState) => {
    editorState = next;
    root.render(createElement(DraftEditor, { editorState, onChange, webDriverTestID: "tweetTextarea_0" }));
  };
  const clear = () => onChange(EditorState.createEmpty(hashtags));
  clear();
  return { text: () => editorState.getCurrentContent().getPlainText(), clear };
}

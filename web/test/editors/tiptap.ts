import { Editor as TipTap } from "@tiptap/core";
import { Document } from "@tiptap/extension-document";
import { Paragraph } from "@tiptap/extension-paragraph";
import { Text } from "@tiptap/extension-text";
import { UndoRedo } from "@tiptap/extensions";
import type { Editor } from "./page.ts";

export function mount(element: HTMLElement): Editor {
  const tiptap = new TipTap({ element, extensions: [Document, Paragraph, Text, UndoRedo], injectCSS: false });
  return {
    text: () => tiptap.getText({ blockSeparator: "\n" }),
    clear: () => tiptap.commands.clearContent(),
  };
}

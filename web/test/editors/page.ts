// A stand-in for a social site: the real editor that the site uses, with the site's own selectors.
// The last part of the path names the editor.

export interface Editor {
  /** The text by the editor's own state, which is what the site would post. */
  text(): string;
  clear(): void;
}

declare global {
  var editor: Editor | undefined;
}

const editors = {
  textarea: () => import("./textarea.ts"),
  draft: () => import("./draft.ts"),
  tiptap: () => import("./tiptap.ts"),
  lexical: () => import("./lexical.ts"),
  quill: () => import("./quill.ts"),
};

export type EditorName = keyof typeof editors;

const name = location.pathname.split("/").at(-1) as EditorName;
const mounted = (await editors[name]()).mount(document.getElementById("editor")!);
globalThis.editor = mounted;

const post = document.getElementById("post")!;
post.dataset.testid = name === "draft" ? "tweetButton" : "composerPublishBtn";
for (const button of [post, document.getElementById("discard")!]) {
  button.addEventListener("click", (event) => {
    event.preventDefault();
    mounted.clear();
  });
}

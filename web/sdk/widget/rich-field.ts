import type { Draft, Edit } from "./edit.ts";
import type { Field } from "./field.ts";

/** A place in the DOM, and its index in the box's text. Positions from there on follow `node`'s text. */
interface Anchor {
  index: number;
  node: Node;
  offset: number;
}

const BLOCKS = /^(DIV|P|LI|H[1-6]|BLOCKQUOTE|PRE)$/;

/** An editable element: Draft.js, TipTap, Lexical, Quill, or a bare `contenteditable`. */
export class RichField implements Field {
  constructor(readonly box: HTMLElement) {}

  read(): Draft {
    const { text, caret } = this.#scan();
    return { text, caret };
  }

  async write({ start, end, text }: Edit): Promise<void> {
    if (!this.box.matches(":focus-within")) this.box.focus();
    const { caret } = this.#scan();
    const moves = start !== end || start !== caret || !this.#selection()?.isCollapsed;
    if (moves) await this.#select(start, end);
    if (this.#paste(text)) return;
    if (!moves) {
      // Draft.js joins typed text into one undo step until the caret has moved.
      await this.#select(0, 0);
      await this.#select(start, end);
    }
    document.execCommand("insertText", false, text);
  }

  textBottom(): number {
    const range = new Range();
    range.selectNodeContents(this.box);
    return range.getBoundingClientRect().bottom;
  }

  async #select(start: number, end: number): Promise<void> {
    const { anchors } = this.#scan();
    const place = (index: number) => {
      const anchor = anchors.findLast((a) => a.index <= index) ?? { index, node: this.box, offset: 0 };
      return [anchor.node, anchor.offset + index - anchor.index] as const;
    };
    this.#selection()?.setBaseAndExtent(...place(start), ...place(end));
    // Editors keep a selection of their own, and must see the new one before the text comes.
    document.dispatchEvent(new Event("selectionchange"));
    await Promise.resolve();
  }

  /**
   * Editors take a paste into their own state, whereas in Chromium `insertText` changes the DOM behind
   * their back, which can crash Draft.js. Firefox hides a made-up paste's text from the page, but there
   * `insertText` is safe.
   */
  #paste(text: string): boolean {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const paste = new ClipboardEvent("paste", {
      clipboardData,
      bubbles: true,
      cancelable: true,
      composed: true,
    });
    return paste.clipboardData === clipboardData && !this.box.dispatchEvent(paste);
  }

  #selection(): Selection | null {
    // Only Chromium gives a shadow root a selection of its own.
    const root = this.box.getRootNode() as Node & Partial<Pick<Document, "getSelection">>;
    return root.getSelection?.() ?? document.getSelection();
  }

  /** The text as the editor would post it: one line for each block or line break. */
  #scan(): Draft & { anchors: Anchor[] } {
    const selection = this.#selection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
    const anchors: Anchor[] = [];
    let text = "";
    let caret: number | undefined;
    let lineStarted = false;

    const visit = (node: Node) => {
      if (node instanceof Text) {
        anchors.push({ index: text.length, node, offset: 0 });
        if (node === range?.endContainer) caret = text.length + range.endOffset;
        text += node.data;
        lineStarted = true;
      } else if (node.nodeName === "BR") {
        // The last break of a block only props its line open.
        if (node.nextSibling) {
          text += "\n";
          const offset = [...node.parentNode!.childNodes].indexOf(node.nextSibling);
          anchors.push({ index: text.length, node: node.parentNode!, offset });
        }
        lineStarted = true;
      } else {
        if (BLOCKS.test(node.nodeName)) {
          if (lineStarted) text += "\n";
          lineStarted = false;
          anchors.push({ index: text.length, node, offset: 0 });
        }
        for (let i = 0; i <= node.childNodes.length; i++) {
          if (node === range?.endContainer && i === range.endOffset) caret = text.length;
          const child = node.childNodes[i];
          if (child) visit(child);
        }
      }
    };
    visit(this.box);
    return { text, caret: caret ?? text.length, anchors };
  }
}

// The SDK's public face: /sdk/hashlight.js and the npm package.
import { type Source, Widget, type WidgetOptions } from "./widget/widget.ts";

export type { Answer, Suggestion, SuggestOptions, TagDetails, Topic } from "./answers.ts";
export { type Network, networks, type Rules } from "./networks.ts";
export { type Connection, describeStatus, type Status } from "./status.ts";
export { createSuggester, Suggester, type SuggesterOptions } from "./suggester.ts";
export type { Source, Widget, WidgetOptions };

/** Shows hashtag chips by a textarea, a text input or a rich-text editor, until the widget is detached. */
export function attach(box: Element | null, suggester: Source, options?: WidgetOptions): Widget {
  return new Widget(box, suggester, options);
}

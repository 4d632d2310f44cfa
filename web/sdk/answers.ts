/** The ways to pick tags, in the order of the module's `method` argument. */
export const methods = ["ranked", "nb", "knn", "hybrid", "th", "tv"] as const;

export interface SuggestOptions {
  /** How many tags to give at most. The default is 5. */
  n?: number;
  /** The default is `ranked`. */
  method?: (typeof methods)[number];
  /**
   * The caret's index in a text that is being typed. Where it ends a hashtag, the answer completes that
   * hashtag. Where it ends a word that may be half typed, the word does not count yet.
   */
  caret?: number | undefined;
  /** Also offer tags that only Bluesky links, such as `#it's` or an emoji. */
  wideTags?: boolean | undefined;
}

export interface Suggestion {
  /** The tag as it should be written, without its sign. */
  tag: string;
  /** For `ranked`, the probability that the writer uses the tag. */
  score: number;
  /** The words of the draft that led to the tag. */
  because: string[];
  /** The tag was coined from the draft, and the model has not seen it used. */
  new: boolean;
  trending: boolean;
  /** The tag is likely enough to show without being asked. */
  likely: boolean;
}

export interface Topic {
  name: string;
  probability: number;
}

export interface Answer {
  suggestions: Suggestion[];
  /** What is typed of the hashtag at the caret, without its sign. Absent outside a hashtag. */
  completing?: string;
  /** The class of the server's ontology that the draft is about. Absent if none stands out. */
  topic?: Topic;
}

export interface TagDetails {
  /** Uses in each of 24 equal spans of the model's window, oldest first. */
  trend: number[];
  related: string[];
}

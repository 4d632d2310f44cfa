// What the server's admin routes answer, as docs/api.md describes it. Times are RFC 3339.

export interface Version {
  number: number;
  name: string;
  pushed: string;
  posts: number;
  bytes: number;
  /** Of the newest `posts`, how many this model and the one then live got right. */
  score?: { posts: number; pushed: number; live: number };
}

export interface Status {
  channel: string;
  channels: string[];
  model: { posts: number; updated?: string };
  stable: string;
  canary?: string;
  share?: number;
  versions: Version[];
  canRollBack: boolean;
  moderation: { tag: string; into?: string }[];
  learner?: {
    posts: number;
    words: number;
    tags: number;
    outcomes: Record<string, number>;
    accuracy: { method: string; posts: number; rate: number }[];
    checkpoint?: string;
  };
  clients: Record<string, number>;
  bytesSent: number;
  sources: {
    source: string;
    connected: boolean;
    error?: string;
    lastEvent?: string;
    events: number;
    reconnects: number;
  }[];
  nodes: { node: string; release: string; roles: string[]; started: string; storage?: string }[];
}

export interface Sample {
  time: string;
  postsPerSecond: number;
  bytesPerSecond: number;
  clients: Record<string, number>;
  accuracy: Record<string, number>;
}

export interface Topic {
  id: number;
  posts: number;
  coherence: number;
  words: string[];
  tags: string[];
}

export interface Class {
  name: string;
  share: number;
  /** One for each period. */
  shares: number[];
  tags: { tag: string; uses: number; origin: "concept" | "ontology" | "posts"; via?: string }[];
}

export interface Reports {
  status: Status;
  history: { samples: Sample[] };
  trending: { tags: { tag: string; uses: number; rising: boolean; trend: number[] }[] };
  topics: { fitting: boolean; topics: Topic[] };
  classes: { periods: { from?: string; posts: number }[]; classes: Class[] };
  related: { tag: string; uses: number; related: { tag: string; correlation: number; together: number }[] };
  audit: {
    actions: {
      time: string;
      from: string;
      channel?: string;
      action: string;
      outcome: string;
      failed?: boolean;
    }[];
  };
}

export interface Outcome {
  outcome: string;
}

export interface Upload extends Outcome {
  accepted: number;
  untagged: number;
  skipped?: Record<string, number>;
  problems?: string[];
}

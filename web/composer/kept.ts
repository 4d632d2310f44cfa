const PREFIX = "hashlight.";

/**
 * A small value that outlasts a reload. Each tab keeps its own, so that two drafts do not overwrite
 * each other, and a new tab starts from the last one written.
 */
export function kept(name: string): string {
  try {
    return sessionStorage.getItem(PREFIX + name) ?? localStorage.getItem(PREFIX + name) ?? "";
  } catch {
    return "";
  }
}

/** Tells whether the browser allowed it. */
export function keep(name: string, value: string): boolean {
  try {
    sessionStorage.setItem(PREFIX + name, value);
    localStorage.setItem(PREFIX + name, value);
    return true;
  } catch {
    return false;
  }
}

export interface Spot {
  x: number;
  y: number;
  /** One of the page's own pop-ups is open by the box. */
  crowded: boolean;
}

type Ground = "clear" | "control" | "pop-up";

const GAP = 6;
// Narrower than any pop-up, and than most buttons.
const PROBE_SPACING = 56;
const CONTROLS = 'a[href], button, input, select, textarea, [role="button"], [contenteditable]';
const POP_UPS = '[role="listbox"], [role="menu"], [role="tooltip"]';

/**
 * Where a panel can stand near a box without covering the text or a pop-up, and if possible no button.
 * It looks at what is really under each spot, so it needs to know nothing of the site.
 */
export function findSpot(
  box: HTMLElement,
  textBottom: number,
  panel: DOMRect,
  host: Element,
): Spot | undefined {
  const area = box.getBoundingClientRect();
  const view = visualViewport!;
  const screen = new DOMRect(view.offsetLeft, view.offsetTop, view.width, view.height);
  const lead = getComputedStyle(box).direction === "rtl" ? area.right - panel.width : area.left;
  const x = Math.max(screen.left, Math.min(lead, screen.right - panel.width));
  const beside = Math.max(area.top, screen.top);

  const spots = [
    { x, y: Math.min(textBottom, area.bottom) + GAP },
    { x, y: area.bottom + GAP },
    { x, y: area.top - panel.height - GAP },
    { x: area.right + GAP, y: beside },
    { x: area.left - panel.width - GAP, y: beside },
  ];

  let crowded = false;
  let overControls: (typeof spots)[number] | undefined;
  for (const spot of area.bottom > screen.top ? spots : []) {
    const rect = new DOMRect(spot.x, spot.y, panel.width, panel.height);
    if (!contains(screen, rect)) continue;
    const ground = groundUnder(rect, box, host);
    if (ground === "clear") return { ...spot, crowded };
    if (ground === "control") overControls ??= spot;
    else crowded ||= spot === spots[0];
  }
  return overControls && { ...overControls, crowded };
}

function groundUnder(rect: DOMRect, box: HTMLElement, host: Element): Ground {
  const root = box.getRootNode() as Document | ShadowRoot;
  const columns = Math.ceil(rect.width / PROBE_SPACING);
  const found = new Set<Element>();
  for (const y of [rect.top + 4, rect.top + rect.height / 2, rect.bottom - 4]) {
    for (let column = 0; column <= columns; column++) {
      const x = rect.left + 1 + ((rect.width - 2) * column) / columns;
      const top = root.elementsFromPoint(x, y).find((hit) => hit !== host);
      if (top && !box.contains(top)) found.add(top);
    }
  }
  if ([...found].some((hit) => isInPopUp(hit, box))) return "pop-up";
  return [...found].some((hit) => hit.closest(CONTROLS)?.contains(box) === false) ? "control" : "clear";
}

/** A pop-up floats apart from the box. A dialog's backdrop floats too, but lies behind the whole box. */
function isInPopUp(hit: Element, box: Element): boolean {
  for (let node: Element | null = hit; node && !node.contains(box); node = node.parentElement) {
    if (node.matches(POP_UPS)) return true;
    const { position } = getComputedStyle(node);
    const floats = position === "absolute" || position === "fixed";
    if (floats && !contains(node.getBoundingClientRect(), box.getBoundingClientRect())) return true;
  }
  return false;
}

function contains(outer: DOMRect, inner: DOMRect): boolean {
  return (
    outer.left <= inner.left &&
    outer.right >= inner.right &&
    outer.top <= inner.top &&
    outer.bottom >= inner.bottom
  );
}

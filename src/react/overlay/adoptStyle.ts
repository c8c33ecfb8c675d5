import { shadowRootOf } from '../input/listenToPage.ts'

/**
 * Gives `css` to the tree that an overlay is in, and returns the function that takes it away. A constructed
 * sheet passes a policy that forbids inline styles.
 */
export function adoptStyle(overlay: Element, css: string): () => void {
  const tree = shadowRootOf(overlay) ?? overlay.ownerDocument
  // jsdom has no constructed sheets.
  if (!tree.adoptedStyleSheets) return () => {}
  const sheet = new (overlay.ownerDocument.defaultView ?? window).CSSStyleSheet()
  sheet.replaceSync(css)
  tree.adoptedStyleSheets = [...tree.adoptedStyleSheets, sheet]
  return () => {
    tree.adoptedStyleSheets = tree.adoptedStyleSheets.filter((other) => other !== sheet)
  }
}

/** `element` is the event's true target, also inside a closed shadow root. */
export type PageListener = (event: Event, element: Element) => void

/** The shadow root that a node lies in, if any. */
export function shadowRootOf(node: Node): ShadowRoot | undefined {
  const root = node.getRootNode()
  return root.nodeType === root.DOCUMENT_FRAGMENT_NODE && 'host' in root ? (root as ShadowRoot) : undefined
}

function hostsAbove(root: ShadowRoot | undefined): EventTarget[] {
  return root ? [root.host, ...hostsAbove(shadowRootOf(root.host))] : []
}

/**
 * Gives `listener` every event of these types on a page, once, and before the elements under it get it.
 * A document cannot see into a closed shadow root, so events bound for one of `shadowRoots` are taken there.
 */
export function listenToPage(
  document: Document,
  shadowRoots: ShadowRoot[],
  types: string[],
  listener: PageListener,
): () => void {
  const hosts = shadowRoots.flatMap(hostsAbove)
  let taken: Event | undefined

  function take(event: Event): void {
    if (event === taken) return
    taken = event
    listener(event, event.composedPath()[0] as Element)
  }

  function takeUnlessBoundForRoot(event: Event): void {
    taken = undefined
    const path = event.composedPath()
    if (!hosts.includes(path[0]) && !shadowRoots.some((root) => path.includes(root))) take(event)
  }

  function connect(verb: 'addEventListener' | 'removeEventListener'): void {
    for (const type of types) {
      document[verb](type, takeUnlessBoundForRoot, true)
      for (const root of shadowRoots) root[verb](type, take, true)
      // An event on a host itself never enters its root, and is taken on its way back.
      if (shadowRoots.length > 0) document[verb](type, take, false)
    }
  }

  connect('addEventListener')
  return () => connect('removeEventListener')
}

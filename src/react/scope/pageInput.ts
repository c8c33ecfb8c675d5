import { listenToPage, shadowRootOf, type PageListener } from '../input/listenToPage.ts'
import type { PointerTarget } from './PointerTarget.ts'

interface PageHandlers {
  types: string[]
  onEvent: PageListener
  /** Gets a click ahead of every listener on the document. */
  onEarlyClick: (event: MouseEvent) => void
  /** The window has lost the focus, so a release may never be seen. */
  onBlur: () => void
}

interface Page {
  shadowRoots: ShadowRoot[]
  stop: () => void
}

function connect(document: Document, shadowRoots: ShadowRoot[], handlers: PageHandlers): Page {
  const stopListening = listenToPage(document, shadowRoots, handlers.types, handlers.onEvent)
  const window = document.defaultView
  window?.addEventListener('click', handlers.onEarlyClick, true)
  window?.addEventListener('blur', handlers.onBlur)
  function stop(): void {
    stopListening()
    window?.removeEventListener('click', handlers.onEarlyClick, true)
    window?.removeEventListener('blur', handlers.onBlur)
  }
  return { shadowRoots, stop }
}

/**
 * Listens to each page that has a target, once however many it has. It listens on the document and in the
 * capture phase, since R3F's event source can change and controls must come later. Returns the function that
 * adds a target, which in turn returns the one that removes it.
 */
export function createPageInput(handlers: PageHandlers): (target: PointerTarget) => () => void {
  const targets: PointerTarget[] = []
  const pages = new Map<Document, Page>()

  function update(document: Document | undefined): void {
    if (!document) return
    const onPage = targets.filter((target) => target.document === document)
    const roots = [...new Set(onPage.flatMap(({ canvas }) => (canvas && shadowRootOf(canvas)) ?? []))]
    const page = pages.get(document)
    if (page && onPage.length > 0 && roots.every((root) => page.shadowRoots.includes(root))) return
    page?.stop()
    if (onPage.length > 0) pages.set(document, connect(document, roots, handlers))
    else pages.delete(document)
  }

  return (target) => {
    targets.push(target)
    update(target.document)
    return () => {
      targets.splice(targets.indexOf(target), 1)
      update(target.document)
    }
  }
}

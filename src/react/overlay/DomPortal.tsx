import { context } from '@react-three/fiber'
import { useContext, useLayoutEffect, useRef, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { createRoot, type Root } from 'react-dom/client'

interface DomPortalProps {
  element: HTMLElement
  children: ReactNode
}

/** R3F's renderer cannot make DOM nodes, so from a scene they go in a React root of their own. */
function OwnRoot({ element, children }: DomPortalProps): null {
  const root = useRef<Root>(undefined)
  useLayoutEffect(() => {
    // A root gets a node of its own, since the next may come before this one is gone.
    const container = element.ownerDocument.createElement('div')
    element.replaceChildren(container)
    const made = (root.current = createRoot(container))
    return () => {
      container.remove()
      // React refuses to unmount one root in the middle of another's commit.
      queueMicrotask(() => made.unmount())
    }
  }, [element])
  useLayoutEffect(() => root.current?.render(children))
  return null
}

/** Renders DOM children into an element, from inside a canvas or from beside it. */
export function DomPortal({ element, children }: DomPortalProps): ReactNode {
  return useContext(context) ? (
    <OwnRoot element={element}>{children}</OwnRoot>
  ) : (
    createPortal(children, element)
  )
}

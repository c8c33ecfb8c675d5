import type { ReactElement, ReactNode } from 'react'
import './stage.css'

interface PanelProps {
  title: string
  /** Default `'left'`. On a phone, left is the top and right is the bottom. */
  side?: 'left' | 'right'
  children?: ReactNode
}

/** A card beside the canvas, which its title folds away. It styles h2, p, label, button and small. */
export function Panel({ title, side = 'left', children }: PanelProps): ReactElement {
  return (
    <details open className={`stage-panel ${side}`}>
      <summary>{title}</summary>
      {children}
    </details>
  )
}

import type { ReactElement, ReactNode } from 'react'
import './stage.css'

export interface PanelProps {
  title: string
  /** Default `'left'`. */
  side?: 'left' | 'right'
  children?: ReactNode
}

/** A card over a top corner of the story. It goes beside the canvas and styles h2, p, label, button and small. */
export function Panel({ title, side = 'left', children }: PanelProps): ReactElement {
  return (
    <aside className={`stage-panel ${side}`}>
      <h1>{title}</h1>
      {children}
    </aside>
  )
}

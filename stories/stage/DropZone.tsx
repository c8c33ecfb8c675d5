import { useState, type DragEvent, type ReactElement, type ReactNode } from 'react'
import './stage.css'

export interface DropZoneProps {
  /** The file endings that the chooser offers, as in `<input accept>`. */
  accept: string
  onFile: (file: File) => void
  children?: ReactNode
}

/** Fills the story and takes a dropped file, or one chosen with its button. */
export function DropZone({ accept, onFile, children }: DropZoneProps): ReactElement {
  const [over, setOver] = useState(false)

  function take(files: FileList | null): void {
    if (files?.[0]) onFile(files[0])
  }

  function onDrag(event: DragEvent): void {
    event.preventDefault()
    setOver(event.type === 'dragover')
    if (event.type === 'drop') take(event.dataTransfer.files)
  }

  return (
    <div
      className={over ? 'stage-drop over' : 'stage-drop'}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      {children}
      <input
        type="file"
        accept={accept}
        aria-label="Open a file"
        onChange={(event) => take(event.target.files)}
      />
    </div>
  )
}

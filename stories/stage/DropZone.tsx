import { useState, type ChangeEvent, type DragEvent, type ReactElement, type ReactNode } from 'react'
import './stage.css'

interface DropZoneProps {
  /** The file endings that the chooser offers, as in `<input accept>`. */
  accept: string
  /** Lets the chooser take several files. A drop always may hold several, and folders. */
  multiple?: boolean
  onFile: (first: File, all: File[]) => void
  children?: ReactNode
}

/** The files of a dropped folder, at any depth. Each is named by its path. */
async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    )
    return [new File([file], entry.fullPath.slice(1))]
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const files: File[] = []
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    )
    if (batch.length === 0) return files
    for (const child of batch) files.push(...(await filesIn(child)))
  }
}

async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? [])
  const hasFolder = entries.some((entry) => entry.isDirectory)
  return hasFolder ? (await Promise.all(entries.map(filesIn))).flat() : [...files]
}

/** Fills the story and takes dropped files, or those chosen with its button. */
export function DropZone({ accept, multiple, onFile, children }: DropZoneProps): ReactElement {
  const [over, setOver] = useState(false)

  function take(files: File[]): void {
    if (files.length > 0) onFile(files[0], files)
  }

  function onChoose({ target }: ChangeEvent<HTMLInputElement>): void {
    take([...(target.files ?? [])])
    // Or choosing the same file again would do nothing.
    target.value = ''
  }

  function onDrag(event: DragEvent): void {
    event.preventDefault()
    setOver(event.type === 'dragover')
    if (event.type === 'drop') void droppedFiles(event.dataTransfer).then(take)
  }

  return (
    <div
      className={over ? 'stage-drop over' : 'stage-drop'}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      {children}
      <label className="stage-open">
        Open a file
        <input type="file" accept={accept} multiple={multiple} onChange={onChoose} />
      </label>
    </div>
  )
}

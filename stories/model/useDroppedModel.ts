import { useEffect, useState } from 'react'
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js'
import { isModel, readModel } from './readModel.ts'

interface Opened {
  /** The last model that could be read. */
  model?: { name: string; gltf: GLTF }
  problem?: string
}

/** Opens the model among the files given to `add`. Side files that it lacks may be added afterwards. */
export function useDroppedModel(): Opened & { add: (files: File[]) => void } {
  const [files, setFiles] = useState<File[]>([])
  const [opened, setOpened] = useState<Opened>({})

  useEffect(() => {
    const file = files.find(isModel) ?? files.at(-1)
    if (!file) return
    let isWanted = true
    readModel(file, files).then(
      (gltf) => isWanted && setOpened({ model: { name: file.name, gltf } }),
      (error: Error) =>
        isWanted &&
        setOpened(({ model }) => ({ model, problem: `${file.name} was not opened. ${error.message}` })),
    )
    return () => void (isWanted = false)
  }, [files])

  function add(added: File[]): void {
    const areSideFiles = opened.problem !== undefined && !added.some(isModel)
    setFiles(areSideFiles ? [...files, ...added] : added)
  }

  return { ...opened, add }
}

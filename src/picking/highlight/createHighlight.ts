import { check, PickError } from '../../units/PickError.ts'
import type { BackendFactory } from '../PickBackend.ts'
import type { PickerOptions } from '../Picker.ts'
import { Highlighter } from './Highlighter.ts'
import type { HighlightOptions } from './HighlightOptions.ts'

/** A picker's options will do. Whichever camera draws the scene draws the highlight, so `camera` is not needed. */
export type CreateHighlightOptions = Pick<PickerOptions, 'renderer' | 'scene'> &
  Partial<Pick<PickerOptions, 'camera'>> &
  HighlightOptions

export interface HighlightHandle {
  /** Counts from the next frame. Options left out keep their value, and one given as `undefined` has its default. */
  set(options: HighlightOptions): void
  /** Takes it out of the scene, and frees what it made. */
  dispose(): void
}

/** `createHighlight`, for the back end that an entry point has chosen. */
export function createHighlightWith(
  createBackend: BackendFactory,
  given: CreateHighlightOptions,
): HighlightHandle {
  const { renderer, scene, ...first } = { ...given }
  check('renderer', renderer, typeof renderer?.getPixelRatio === 'function', 'a three.js renderer')
  check('scene', scene, scene?.isObject3D, 'an Object3D')
  const highlighter = new Highlighter(createBackend, renderer, scene)
  let options: HighlightOptions | undefined = first
  highlighter.set(options)
  scene.add(highlighter.object)
  return {
    set(changes) {
      if (!options) throw new PickError('disposed', 'The highlight was disposed. Create another one.')
      check('options', changes, typeof changes === 'object' && changes !== null, 'an object')
      const next = { ...options, ...changes }
      highlighter.set(next)
      options = next
      // `scene.clear()` takes it out with the model.
      if (!highlighter.object.parent) scene.add(highlighter.object)
    },
    dispose() {
      options = undefined
      highlighter.object.removeFromParent()
      highlighter.dispose()
    },
  }
}

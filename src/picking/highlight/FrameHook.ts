import { Group, LOD, type Camera, type Object3D } from 'three'
import { storePickOptions } from '../../units/pickOptions.ts'
import { createBrush } from './brush.ts'

interface FrameListener {
  /** Returns objects that are to join the render, or undefined to stay out of it. */
  beforeFrame(camera: Camera): Object3D[] | undefined
  /** Comes after all else that the render draws. */
  paint(renderer: object, scene: Object3D, camera: Camera): void
}

/** A LOD is the one object whose code every renderer calls while it lists the scene, before it uploads or draws. */
function createListener(onListed: (camera: Camera) => void): LOD {
  const lod = Object.assign(new LOD(), { update: onListed, matrixAutoUpdate: false })
  // Whichever layers a camera sees, the marked objects' own decide.
  lod.layers.enableAll()
  return lod
}

/** A render sorts by the nearest group's order first. */
function createLastGroup(): Group {
  const group = Object.assign(new Group(), { renderOrder: Number.MAX_SAFE_INTEGER })
  group.layers.enableAll()
  return group
}

/**
 * Takes part in each render of the scene that `object` is in. That object has children only for the moment in which
 * a renderer reads them, so nothing else that walks the scene ever meets a copy, or any geometry at all.
 */
export class FrameHook {
  readonly object: LOD
  private readonly brush = createBrush()
  private readonly guests = createLastGroup()

  constructor(listener: FrameListener) {
    const { brush, guests } = this
    brush.onBeforeRender = (renderer, scene, camera) => listener.paint(renderer, scene, camera)

    const none: Object3D[] = []
    const lent = [createListener(() => (this.object.children = none)), guests, createLastGroup().add(brush)]
    this.object = createListener((camera) => {
      const joining = listener.beforeFrame(camera)
      guests.children = joining ?? none
      if (joining) this.object.children = lent
    })
    this.object.name = 'Highlight'
    storePickOptions(this.object, { disabled: true })
  }

  /** Lets go of the objects that joined the last render. */
  forgetGuests(): void {
    this.guests.children = []
  }

  /** It can be used again afterwards. */
  dispose(): void {
    this.brush.geometry.dispose()
    this.brush.material.dispose()
  }
}

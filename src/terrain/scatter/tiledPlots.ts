import type { Object3D } from 'three'
import type { Plot } from './Plot.ts'

/** Each tiled terrain enters itself here, so that scattering on a plain one bundles none of their code. */
export const tiledPlots = /* @__PURE__ */ new WeakMap<Object3D, (spacing: number) => Plot>()

import { stage } from '../../terrain/render/stage.ts'
import { CAMERA, mountScene } from '../scene.tsx'

/** As `mountScene`, on the renderer that the terrain tests are run on. */
export const mountOnStage = (children, { gl = {}, ...props } = {}) =>
  mountScene(children, { ...props, gl: { ...CAMERA.gl, ...stage.gl, ...gl } }, stage.library.PickableScene)

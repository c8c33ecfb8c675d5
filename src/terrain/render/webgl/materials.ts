import { MeshStandardMaterial, type Material, type WebGLRenderer } from 'three'
import { addGroundShading, placeOnGround, type Patching } from './patchShader.ts'

type Hook = 'onBeforeCompile' | 'onBeforeRender' | 'customProgramCacheKey'

/**
 * Lets users assign a hook as on any material, without displacing the terrain's own part in it: what they assign
 * goes through `wrap`. Their hook may call the one that it replaced, which then does only what they gave before.
 */
function keepHook<Name extends Hook>(
  material: Material,
  name: Name,
  wrap: (theirs: Material[Name]) => Material[Name],
): void {
  let isRunning = false
  const combine = (theirs: Material[Name]): unknown => {
    const wrapped = wrap(theirs)
    function hook(this: Material | undefined, ...args: unknown[]): unknown {
      if (isRunning) return Reflect.apply(theirs, this ?? material, args)
      isRunning = true
      try {
        return Reflect.apply(wrapped, this ?? material, args)
      } finally {
        isRunning = false
      }
    }
    // three tells programs apart by the text of `onBeforeCompile`.
    return Object.assign(hook, { toString: () => `terrain ${String(theirs)}` })
  }
  let current = combine(material[name])
  Object.defineProperty(material, name, {
    configurable: true,
    enumerable: true,
    get: () => current,
    set(this: object, theirs: Material[Name]) {
      // An object that only inherits from the material gets a hook of its own, as it would without this.
      if (this === material) current = combine(theirs)
      else Object.defineProperty(this, name, { value: theirs, writable: true, configurable: true })
    },
  })
}

/** `beforeDraw` is also called by picks and highlights, which do not call the mesh's hooks. */
export function createPictureMaterial(
  patching: Patching,
  beforeDraw: (renderer: WebGLRenderer) => void,
): MeshStandardMaterial {
  // A renderer's default of mediump can mean 16-bit floats, which cannot tell a large grid's texels apart.
  const material = new MeshStandardMaterial({ name: 'SplatTerrain', precision: 'highp' })
  keepHook(
    material,
    'onBeforeCompile',
    (theirs) =>
      function (this: Material, shader, renderer) {
        // Shading goes in while the chunks that it needs are sure to be there, and placing goes around all the rest.
        addGroundShading(shader, patching, renderer)
        theirs.call(this, shader, renderer)
        placeOnGround(shader, patching, renderer, true)
      },
  )
  keepHook(
    material,
    'onBeforeRender',
    (theirs) =>
      function (this: Material, ...args) {
        beforeDraw(args[0])
        theirs.apply(this, args)
      },
  )
  keepHook(
    material,
    'customProgramCacheKey',
    (theirs) =>
      function (this: Material) {
        return `SplatTerrain ${patching.user.key} ${theirs.call(this)}`
      },
  )
  return material
}

export function castShadowWith<Kind extends Material>(material: Kind, patching: Patching): Kind {
  material.precision = 'highp'
  material.onBeforeCompile = (shader, renderer) => placeOnGround(shader, patching, renderer, false)
  material.customProgramCacheKey = () => `SplatTerrain ${patching.user.discards ? patching.user.key : ''}`
  return material
}

import { context, type ThreeElements } from '@react-three/fiber'
import { useContext, useEffect, useState, type ReactElement, type Ref } from 'react'
import { OPTION_NAMES, type TerrainOptions } from '../../terrain/options.ts'
import type { Terrain } from '../../terrain/Terrain.ts'
import { PickableScene, type PickableSceneProps } from '../components/PickableScene.tsx'
import { Framing } from './Framing.tsx'
import { abandonLoads } from './pendingLoads.ts'
import { useTerrain } from './useTerrain.ts'

export interface SplatTerrainProps extends TerrainOptions, Omit<ThreeElements['group'], 'ref' | 'args'> {
  /** The terrain, which stays the same object while the component is mounted. */
  ref?: Ref<Terrain>
  /** Outside a canvas, the props of the `<PickableScene>` that it brings. Default: none. */
  canvas?: Omit<PickableSceneProps, 'children'>
}

/** R3F sets a prop that is taken away to 0, unless it can make a blank object to read the default from. */
const GROUP_DEFAULTS = {
  name: '',
  rotation: [0, 0, 0],
  scale: 1,
  visible: true,
  castShadow: true,
  receiveShadow: true,
  frustumCulled: true,
  matrixAutoUpdate: true,
}

/** The terrain's options, each present even if undefined, and the rest, which are its group's. */
function splitProps(props: SplatTerrainProps): [TerrainOptions, object] {
  const options = Object.fromEntries(OPTION_NAMES.map((name) => [name, props[name]]))
  const group = Object.entries(props).filter(([name]) => name !== 'canvas' && !Object.hasOwn(options, name))
  return [
    { ...options, heightmap: props.heightmap },
    { ...GROUP_DEFAULTS, ...Object.fromEntries(group) },
  ]
}

function InScene(props: SplatTerrainProps): ReactElement {
  const [options, group] = splitProps(props)
  return <primitive object={useTerrain(options)} {...group} />
}

function Framed({ props, parent }: { props: SplatTerrainProps; parent: object }): ReactElement {
  const [options, group] = splitProps(props)
  const terrain = useTerrain(options, parent)
  return (
    <>
      <primitive object={terrain} {...group} />
      <Framing terrain={terrain} given={props.canvas?.camera ?? {}} />
    </>
  )
}

function Alone(props: SplatTerrainProps): ReactElement {
  const { camera, style, ...canvas } = props.canvas ?? {}
  const [self] = useState(() => ({}))
  useEffect(() => () => abandonLoads(self), [self])
  return (
    <PickableScene
      shadows="percentage"
      {...canvas}
      camera={camera ?? (canvas.orthographic ? undefined : { fov: 35 })}
      // The ratio only counts in a parent that has no height of its own.
      style={{ aspectRatio: '16 / 9', ...style }}
    >
      <Framed props={props} parent={self} />
    </PickableScene>
  )
}

/**
 * Textured ground from heights and rules. Props are compared by content, and only a new file suspends.
 * Outside a canvas it brings its own, with light, orbit controls and a camera that frames it.
 */
export function SplatTerrain(props: SplatTerrainProps): ReactElement {
  return useContext(context) ? <InScene {...props} /> : <Alone {...props} />
}

import * as main from 'pickable-scene'
import * as core from 'pickable-scene/core'
import * as webgpu from 'pickable-scene/webgpu'
import * as webgpuCore from 'pickable-scene/webgpu/core'
import { expect, test } from 'vitest'

// Whatever is exported must keep working, so a name may join these lists and never leave them.
const CORE = [
  'createHighlight',
  'createPicker',
  'createTerrain',
  'createTiledTerrain',
  'encodeHeightmap',
  'explainPick',
  'getFace',
  'pickRay',
  'snap',
  'interpolateAttribute',
  'loadHeightmap',
  'loadTerrain',
  'markMoved',
  'PickError',
  'raycastAll',
  'raycastAny',
  'raycastNearest',
  'saveTerrain',
  'scatter',
  'setPickOptions',
  'TerrainError',
  'TextureDatabase',
]

const REACT = [
  'Highlight',
  'Pickable',
  'PickableScene',
  'Picking',
  'PickMenu',
  'PickProvider',
  'PickTooltip',
  'Scatter',
  'SplatTerrain',
  'TiledTerrain',
  'useDeepPick',
  'useHoverPick',
  'usePicker',
  'useRaycast',
  'useRegionPick',
  'useSelection',
  'useSnap',
  'useSurfaceDrag',
  'useTerrainBrush',
]

test('pickable-scene/core exports these names', () => {
  expect(Object.keys(core).sort()).toEqual(CORE.toSorted())
})

test('pickable-scene exports the core, and these names', () => {
  expect(Object.keys(main).sort()).toEqual([...CORE, ...REACT].sort())
  expect({ ...main }).toMatchObject({ ...core })
})

test('the entry points for WebGPURenderer export the same names', () => {
  expect(Object.keys(webgpuCore).sort()).toEqual(Object.keys(core).sort())
  expect(Object.keys(webgpu).sort()).toEqual(Object.keys(main).sort())
  expect({ ...webgpu }).toMatchObject({ ...webgpuCore })
})

test('what needs a back end has its own there, and all else is shared', () => {
  const own = Object.keys(main).filter((name) => Reflect.get(main, name) !== Reflect.get(webgpu, name))
  expect(own.sort()).toEqual([
    'Highlight',
    'PickableScene',
    'Picking',
    'SplatTerrain',
    'TiledTerrain',
    'createHighlight',
    'createPicker',
    'createTerrain',
    'createTiledTerrain',
  ])
})

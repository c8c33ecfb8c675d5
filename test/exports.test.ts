import * as main from 'pickable-scene'
import * as core from 'pickable-scene/core'
import { expect, test } from 'vitest'

// Whatever is exported must keep working, so a name may join these lists and never leave them.
const CORE = [
  'createPicker',
  'createTerrain',
  'encodeHeightmap',
  'getFace',
  'snap',
  'interpolateAttribute',
  'loadHeightmap',
  'markMoved',
  'PickError',
  'raycastAll',
  'raycastAny',
  'raycastNearest',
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
  'SplatTerrain',
  'useDeepPick',
  'useHoverPick',
  'usePicker',
  'useRaycast',
  'useRegionPick',
  'useSelection',
  'useSurfaceDrag',
]

test('pickable-scene/core exports these names', () => {
  expect(Object.keys(core).sort()).toEqual(CORE.toSorted())
})

test('pickable-scene exports the core, and these names', () => {
  expect(Object.keys(main).sort()).toEqual([...CORE, ...REACT].sort())
  expect({ ...main }).toMatchObject({ ...core })
})

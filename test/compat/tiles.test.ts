import { TilesRenderer } from '3d-tiles-renderer'
import { BatchedTilesPlugin } from '3d-tiles-renderer/plugins'
import * as THREE from 'three'
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { basic, createRig, instances, label, named, range } from '../support/rig.ts'
import { drawUntil, expectHitWhereDrawn, isDrawnAt } from './coverage.ts'

/** Three walls behind one another, as one mesh. */
function walls(attribute) {
  const parts = range(3).map((id) =>
    new THREE.PlaneGeometry(3, 3)
      .translate(id / 2, 0, -id)
      .setAttribute(attribute, new THREE.Float32BufferAttribute(Array(4).fill(id), 1)),
  )
  return named(new THREE.Mesh(mergeGeometries(parts), basic()), 'walls')
}

const toGlb = (object) => new GLTFExporter().parseAsync(object, { binary: true })

function toB3dm(glb, batchLength) {
  const table = new TextEncoder().encode(JSON.stringify({ BATCH_LENGTH: batchLength }).padEnd(20))
  const header = Uint32Array.of(1, 28 + table.length + glb.byteLength, table.length, 0, 0, 0)
  return new Blob(['b3dm', header, table, glb])
}

async function loadTiles(rig, ...plugins) {
  const files = {
    'tileset.json': JSON.stringify({
      asset: { version: '1.0', gltfUpAxis: 'Z' },
      geometricError: 100,
      root: {
        boundingVolume: { sphere: [0, 0, 0, 5] },
        geometricError: 0,
        refine: 'REPLACE',
        content: { uri: 'walls.b3dm' },
      },
    }),
    'walls.b3dm': toB3dm(await toGlb(walls('batchid')), 3),
  }
  const tiles = new TilesRenderer(`${location.origin}/tileset.json`)
  tiles.registerPlugin({
    name: 'files',
    fetchData: async (url) => new Response(files[String(url).split('/').at(-1)]),
  })
  for (const plugin of plugins) tiles.registerPlugin(plugin)
  onTestFinished(() => tiles.dispose())
  tiles.setCamera(rig.camera)
  tiles.setResolutionFromRenderer(rig.camera, rig.renderer)
  rig.add(tiles.group)
  await drawUntil(
    () => tiles.update(),
    () => isDrawnAt(rig, rig.centre),
  )
  return tiles
}

const featuresAtCentre = async (rig, engine) =>
  (await rig.picker.pick({ ...rig.centre, engine })).hits.map(({ featureId }) => featureId)

test('a b3dm tile has a unit for each _BATCHID', async () => {
  const rig = createRig()
  const { group } = await loadTiles(rig)
  await expectHitWhereDrawn(rig, group, { isIts: () => true })
  for (const engine of ['gpu', 'cpu']) expect(await featuresAtCentre(rig, engine)).toEqual([0, 1, 2])
})

test('batched tiles, which are placed in a render hook, are hit where drawn', async () => {
  const rig = createRig()
  // The plugin uses a name of three's that is deprecated.
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  const plugin = new BatchedTilesPlugin({ renderer: rig.renderer, instanceCount: 4 })
  const { group } = await loadTiles(rig, plugin)
  for (const x of [0, 1.5]) {
    rig.camera.position.x = x
    for (const engine of ['gpu', 'cpu']) {
      const hits = await expectHitWhereDrawn(rig, group, {
        isIts: ({ object }) => object === plugin.batchedMesh,
        engine,
      })
      for (const { batchId, point, featureId = -Math.round(point.z) } of hits)
        expect([batchId, point.z]).toEqual([0, expect.closeTo(-featureId, 3)])
    }
  }
  expect(warn.mock.calls.filter(([text]) => !text.startsWith('THREE.Source'))).toEqual([])
})

test('feature ids survive a round trip through glTF, on vertices and on instances', async () => {
  const rig = createRig()
  const { scene } = await new GLTFLoader().parseAsync(await toGlb(walls('featureId')), '')
  rig.add(scene)
  expect(await featuresAtCentre(rig, 'gpu')).toEqual([0, 1, 2])

  const many = instances('many', 2, (i) => [0, 0, -i])
  many.geometry.setAttribute('_FEATURE_ID_0', new THREE.InstancedBufferAttribute(Float32Array.of(40, 41), 1))
  rig.scene.clear()
  rig.add(many)
  expect(rig.picker.pickSync(rig.centre).hits.map(label)).toEqual(['many:0:40', 'many:1:41'])
})

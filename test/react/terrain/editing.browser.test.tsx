import { OrbitControls } from '@react-three/drei'
import { createRef, StrictMode } from 'react'
import { Matrix4, Vector3 } from 'three'
import { expect, test, vi } from 'vitest'
import { userEvent } from 'vitest/browser'
import { grid } from '../../terrain/grounds.ts'
import { stage } from '../../terrain/render/stage.ts'
import { mouse } from '../mouse.ts'
import { eventually, frames, probeOf } from '../scene.tsx'
import { mountOnStage } from './mount.ts'

const { scatter, Scatter, SplatTerrain, useTerrainBrush } = stage.library

const heightmap = grid(41, 41, () => 0)
const bitsOf = (terrain) => [...new Uint32Array(terrain.getHeights().data.buffer)].join()

/** It faces the camera, so local (x, z) is at pixel (100 + x, 100 + z). */
function Ground(props) {
  return <SplatTerrain heightmap={heightmap} size={[160, 160]} rotation-x={Math.PI / 2} {...props} />
}

test('strokes edit under the pointer, hold the controls, and undo one at a time', async () => {
  const ref = createRef()
  const history = probeOf(({ brush }) => useTerrainBrush(ref, brush))
  const tree = (brush) => (
    <>
      <Ground ref={ref} />
      <OrbitControls makeDefault enableDamping={false} />
      <history.Probe brush={brush} />
    </>
  )
  const { rerender, three, picker } = await mountOnStage(tree({ mode: 'raise', radius: 12, amount: 1 }))
  const terrain = ref.current
  const ring = () => terrain.getObjectByName('brush ring')
  const untouched = bitsOf(terrain)

  await mouse.move(60, 80)
  await eventually(() => ring()?.position.round().toArray().map(Math.abs)).toEqual([40, 0, 20])
  const { hits } = await picker.pick({ x: 71.6, y: 80, depth: 5 })
  expect(hits.map((hit) => hit.object)).toEqual([terrain])

  await mouse.drag([
    [60, 80],
    [100, 80],
    [140, 80],
  ])
  await eventually(() => history.current.canUndo).toBe(true)
  expect(terrain.heightAt(-20, -20)).toBeGreaterThan(4)
  expect(terrain.heightAt(20, -20)).toBeCloseTo(terrain.heightAt(-20, -20), 1)
  expect(terrain.heightAt(0, 0)).toBe(0)
  expect(three().camera.position.x).toBeCloseTo(0)
  const raised = bitsOf(terrain)

  await rerender(tree({ hole: true, radius: 20 }))
  await mouse.click(100, 140)
  expect(terrain.heightAt(0, 40)).toBeNull()
  await rerender(tree({ hole: false, radius: 30 }))
  await mouse.move(100, 140)
  await mouse.down()
  expect(terrain.heightAt(0, 40)).toBe(0)
  await userEvent.keyboard('{Escape}')
  await mouse.up()
  expect(terrain.heightAt(0, 40)).toBeNull()

  history.current.undo()
  expect(bitsOf(terrain)).toBe(raised)
  history.current.undo()
  expect(bitsOf(terrain)).toBe(untouched)
  await eventually(() => history.current).toMatchObject({ canUndo: false, canRedo: true })
  history.current.redo()
  expect(bitsOf(terrain)).toBe(raised)

  await terrain.update({ heightmap: grid(41, 41, () => 1) })
  await eventually(() => history.current).toMatchObject({ canUndo: false, canRedo: false })
  await rerender(tree(null))
  expect(ring()).toBeUndefined()
  await mouse.drag([
    [60, 80],
    [80, 80],
  ])
  expect(Math.abs(three().camera.position.x)).toBeGreaterThan(1)
})

test('a scatter is drawn and picked as instances that follow edits and keep their keys', async () => {
  const ref = createRef()
  const where = vi.fn((ground) => (ground.painted ? 0 : 1))
  const tree = (size) => (
    <StrictMode>
      <Ground ref={ref}>
        <Scatter spacing={12} seed={3} where={(ground) => where(ground)}>
          <mesh name="tree" position-y={2}>
            <boxGeometry args={[size, 4, size]} />
          </mesh>
        </Scatter>
      </Ground>
    </StrictMode>
  )
  const { rerender, picker } = await mountOnStage(tree(4))
  const terrain = ref.current
  const trees = () => terrain.getObjectByProperty('isInstancedMesh', true)
  const listOf = (points) => points.map(({ x, y, z }) => [x, y, z].map(Math.fround).join()).toSorted()
  const footOf = (i) =>
    new Vector3(0, -2, 0).applyMatrix4(new Matrix4().fromArray(trees().instanceMatrix.array, 16 * i))
  const feet = () => Array.from({ length: trees().count }, (_, i) => footOf(i))
  const hitAt = async ({ x, z }) => (await picker.pick({ x: 100 + x, y: 100 + z })).hits[0]

  expect(listOf(feet())).toEqual(listOf(scatter(terrain, { spacing: 12, seed: 3 })))
  const [first, last] = [feet()[0], feet().at(-1)]
  const { key, instanceId, object } = await hitAt(last)
  expect([object.name, instanceId]).toEqual(['tree', trees().count - 1])

  where.mockClear()
  terrain.paint({ x: first.x, z: first.z, radius: 6, texture: 'rock' })
  terrain.sculpt({ x: last.x, z: last.z, radius: 20, mode: 'raise', amount: 8 })
  expect(where.mock.calls.length).toBeLessThan(trees().count / 3)
  expect(listOf(feet())).toEqual(listOf(scatter(terrain, { spacing: 12, seed: 3, where })))
  await frames()
  expect((await hitAt(first)).object).toBe(terrain)
  expect(await hitAt(last)).toMatchObject({ key, instanceId: 0 })
  expect((await hitAt(last)).point.z).toBeCloseTo(12, 2)

  where.mockClear()
  await rerender(tree(10))
  expect(where).not.toHaveBeenCalled()
  expect((await hitAt({ x: last.x - 4, z: last.z })).object.name).toBe('tree')

  const disposed = vi.fn()
  trees().geometry.addEventListener('dispose', disposed)
  await rerender(<Ground ref={ref} />)
  expect(disposed).toHaveBeenCalledOnce()
})

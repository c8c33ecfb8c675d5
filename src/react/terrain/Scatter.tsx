import { useFrame, useThree, type ThreeElements } from '@react-three/fiber'
import { useLayoutEffect, useRef, type ReactElement } from 'react'
import type { Group, Object3D } from 'three'
import { checkPositive } from '../../terrain/check.ts'
import { Grove, type GroveOptions } from '../../terrain/scatter/Grove.ts'
import { plotOf, type Plot } from '../../terrain/scatter/Plot.ts'
import { tiledPlots } from '../../terrain/scatter/tiledPlots.ts'
import { TerrainError } from '../../terrain/TerrainError.ts'
import { TerrainObject } from '../../terrain/TerrainObject.ts'
import { useLatest } from '../state/useLatest.ts'

export interface ScatterProps extends GroveOptions, Omit<ThreeElements['group'], 'args'> {}

function plotAbove(object: Object3D | null, spacing: number): Plot {
  if (!object) throw new TerrainError('invalid-option', '<Scatter> must be a child of a terrain.')
  if (object instanceof TerrainObject) return plotOf(object)
  return (
    tiledPlots.get(object)?.(checkPositive("scatter's spacing", spacing)) ?? plotAbove(object.parent, spacing)
  )
}

/** three's Raycaster also hits what is invisible, unless its parent says no. */
const keepRaysOut = (): boolean => false

/**
 * Draws the meshes among its children at each point of `scatter`, as pickable instances that follow the terrain's
 * edits. A new `where` applies from the next edit on; give a new `key` to plant everything again.
 */
export function Scatter(props: ScatterProps): ReactElement {
  const { spacing, seed, where, turn, sizes, children, ...group } = props
  const invalidate = useThree((state) => state.invalidate)
  const options = useLatest({ spacing, seed, where, turn, sizes })
  const model = useRef<Group>(null)
  const grove = useRef<Grove>(undefined)
  const [leastSize, mostSize] = sizes ?? []

  useLayoutEffect(() => {
    const parent = model.current!.parent!
    const plot = plotAbove(parent, spacing)
    const planted = new Grove(plot, parent, model.current!, () => options.current)
    function replant(...area: Parameters<Grove['replant']>): void {
      planted.replant(...area)
      invalidate()
    }
    replant()
    grove.current = planted
    const stopWatching = plot.watch(replant)
    return () => {
      stopWatching()
      planted.dispose()
      grove.current = undefined
    }
  }, [spacing, seed, turn, leastSize, mostSize, options, invalidate])

  // A child may also change with no render of ours, as when its file arrives.
  useLayoutEffect(() => grove.current?.followModel())
  useFrame(() => grove.current?.followModel())

  return (
    <group {...group}>
      <group ref={model} visible={false} raycast={keepRaysOut}>
        {children}
      </group>
    </group>
  )
}

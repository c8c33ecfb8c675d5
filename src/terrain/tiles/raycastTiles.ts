import { Matrix4, Raycaster, Vector3, type Intersection, type Object3D, type Ray } from 'three'
import type { RayHit } from '../../units/hit.ts'
import { describePick, raycastGround } from '../raycast.ts'
import type { TileGround } from './TileGround.ts'

/** Tiles overlap by this share of the way along the ray, so that none slips between two. */
const OVERLAP = 1e-9

/** The stretch of a ray over one tile, in lengths of its direction. */
interface Stretch {
  ground: TileGround
  enter: number
  exit: number
}

function stretchOver(ground: TileGround, { origin, direction }: Ray, near: number, far: number): Stretch {
  const { minX, minZ, maxX, maxZ } = ground.square
  const stretch = { ground, enter: near, exit: far }
  function clip(start: number, speed: number, low: number, high: number): void {
    if (speed === 0) {
      if (start < low || start > high) stretch.exit = -Infinity
      return
    }
    stretch.enter = Math.max(stretch.enter, ((speed > 0 ? low : high) - start) / speed)
    stretch.exit = Math.min(stretch.exit, ((speed > 0 ? high : low) - start) / speed)
  }
  clip(origin.x, direction.x, minX, maxX)
  clip(origin.z, direction.z, minZ, maxZ)
  return stretch
}

/** Whether a ray leaves one tile above its ground and enters the next below: it then meets that one's skirt. */
function meetsSkirt(ray: Ray, before: Stretch | undefined, { ground, enter }: Stretch): boolean {
  if (!before || Math.abs(before.exit - enter) > OVERLAP * enter) return false
  const { x, y, z } = ray.at(enter, new Vector3())
  return y > (before.ground.heightAt(x, z) ?? Infinity) && y < (ground.heightAt(x, z) ?? -Infinity)
}

/** Casts a ray on the tiles that are drawn, near to far. Its hits name `whole`. */
export function raycastTiles(
  whole: Object3D,
  grounds: readonly TileGround[],
  raycaster: Raycaster,
  hits: Intersection[],
): void {
  const { ray, near, far } = raycaster
  const toLocal = new Matrix4().copy(whole.matrixWorld).invert()
  const local = ray.clone()
  local.origin.applyMatrix4(toLocal)
  // It is not normalized again, so that a stretch means the same in both spaces.
  local.direction.add(ray.origin).applyMatrix4(toLocal).sub(local.origin)
  const length = ray.direction.length()
  const stretches = grounds
    .map((ground) => stretchOver(ground, local, near / length, far / length))
    .filter(({ enter, exit }) => enter <= exit)
    .toSorted((a, b) => a.enter - b.enter)
  const firstHitOnly = 'firstHitOnly' in raycaster && raycaster.firstHitOnly === true
  const overTile = Object.assign(new Raycaster(), { ray, firstHitOnly })
  let last = -Infinity

  for (const [i, stretch] of stretches.entries()) {
    const { view, state } = stretch.ground
    if (!view) continue
    const found: Intersection[] = []
    view.mesh.matrixWorld.makeTranslation(view.mesh.position).premultiply(whole.matrixWorld)
    if (meetsSkirt(local, stretches[i - 1], stretch)) {
      const hit = {
        distance: stretch.enter * length,
        point: ray.at(stretch.enter, new Vector3()),
        object: whole,
      }
      describePick(view.mesh, state.ground, state.model, hit as RayHit)
      found.push(hit)
    }
    overTile.near = Math.max(stretch.enter * length * (1 - OVERLAP), near)
    overTile.far = Math.min(stretch.exit * length * (1 + OVERLAP), far)
    raycastGround(view.mesh, state.ground, state.model, view.mesh.material.side, overTile, found)
    for (const hit of found) {
      if (Math.abs(hit.distance - last) <= 4 * OVERLAP * hit.distance) continue
      last = hit.distance
      hit.object = whole
      stretch.ground.nameFeatures(hit, raycaster.camera)
      hits.push(hit)
      if (firstHitOnly) return
    }
  }
}

// Snapping by brute force: every edge and corner of the scene, and a ray against every triangle to see them.
import * as THREE from 'three'
import { expect } from 'vitest'
import { snap } from 'pickable-scene/core'
import { onScreen } from './cpuRig.ts'

/** The elements that each object, instance or member draws, and its matrix. */
function itemsOf(object) {
  const { geometry, matrixWorld } = object
  function placed(id) {
    const matrix = new THREE.Matrix4()
    object.getMatrixAt(id, matrix)
    return matrix.premultiply(matrixWorld)
  }
  const count = (geometry.index ?? geometry.attributes.position).count
  if (object.isInstancedMesh)
    return Array.from({ length: object.count }, (_, id) => ({ start: 0, count, matrix: placed(id) }))
  if (!object.isBatchedMesh) return [{ start: 0, count, matrix: matrixWorld }]
  return Array.from({ length: object.instanceCount }, (_, id) => ({
    ...object.getGeometryRangeAt(object.getGeometryIdAt(id)),
    matrix: placed(id),
  }))
}

function cornersOf(object, { start, count, matrix }) {
  const { index, attributes } = object.geometry
  return Array.from({ length: count }, (_, at) => {
    const vertex = index?.getX(start + at) ?? start + at
    const point = new THREE.Vector3().fromBufferAttribute(attributes.position, vertex)
    return (object.isMesh ? object.getVertexPosition(vertex, point) : point).applyMatrix4(matrix)
  })
}

const keyOf = (point) =>
  point
    .toArray()
    .map((value) => Math.round(value * 1e5 + 0.123))
    .join()
const pairKey = (a, b) => (keyOf(a) < keyOf(b) ? `${keyOf(a)}|${keyOf(b)}` : `${keyOf(b)}|${keyOf(a)}`)

/** Creases, boundaries and cuts, each with the triangles that meet at it. */
function meshEdges(triangles, plane) {
  const sides = new Map()
  const cuts = []
  for (const triangle of triangles) {
    const { a, b, c } = triangle
    const lines = [new THREE.Line3(a, b), new THREE.Line3(b, c), new THREE.Line3(c, a)]
    for (const { start, end } of lines) {
      const key = pairKey(start, end)
      sides.set(key, { a: start, b: end, faces: [...(sides.get(key)?.faces ?? []), triangle] })
    }
    const crossings = lines.map((line) => plane?.intersectLine(line, new THREE.Vector3())).filter(Boolean)
    if (crossings.length === 2)
      cuts.push({ a: crossings[0], b: crossings[1], faces: [triangle], isCut: true })
  }
  /** From the side into the triangle. Across a smooth side, two of these are opposite. */
  const inwards = (side, { a, b, c }) => {
    const centre = a.clone().add(b).add(c).divideScalar(3)
    return centre.sub(side.a).projectOnPlane(side.b.clone().sub(side.a)).normalize()
  }
  const isEdge = (side) => {
    const [first, ...others] = side.faces.map((face) => inwards(side, face))
    const bends = others.map((other) => other.dot(first) / Math.cos(Math.PI / 6 + 1e-4))
    return !bends.some((bend) => bend <= -1) || bends.some((bend) => Math.abs(bend) < 1)
  }
  return [...[...sides.values()].filter(isEdge), ...cuts]
}

function keptPart(edge, plane) {
  if (!plane || edge.isCut) return [edge]
  const [a, b] = [edge.a, edge.b].map((end) =>
    plane.distanceToPoint(end) >= 0
      ? end
      : plane.intersectLine(new THREE.Line3(edge.a, edge.b), new THREE.Vector3()),
  )
  return a && b ? [{ ...edge, a, b }] : []
}

/** Joins edges that go straight on from each other, until only corners are left between them. */
function joinStraight(edges) {
  const meeting = new Map()
  for (const edge of edges)
    for (const end of [edge.a, edge.b]) meeting.set(keyOf(end), [...(meeting.get(keyOf(end)) ?? []), edge])
  const farEnd = (edge, near) => (keyOf(edge.a) === keyOf(near) ? edge.b : edge.a)
  const cornerBeyond = (edge, end) => {
    const [next, ...others] = meeting.get(keyOf(end)).filter((each) => each !== edge)
    if (!next || others.length > 0) return end
    const chord = new THREE.Line3(farEnd(edge, end), farEnd(next, end))
    const isStraight = chord.closestPointToPoint(end, true, new THREE.Vector3()).distanceTo(end) < 1e-6
    return isStraight ? cornerBeyond(next, farEnd(next, end)) : end
  }
  return edges.map((edge) => ({ ...edge, whole: [cornerBeyond(edge, edge.a), cornerBeyond(edge, edge.b)] }))
}

export function createReference(rig) {
  const { scene, camera, renderer } = rig
  const plane = renderer.clippingPlanes?.[0]
  const towards = (point) =>
    camera.isPerspectiveCamera
      ? camera.position.clone().sub(point).normalize()
      : camera.getWorldDirection(new THREE.Vector3()).negate()
  const [covers, edges, points] = [[], [], []]
  scene.traverseVisible((object) => {
    for (const item of object.geometry ? itemsOf(object) : []) {
      const corners = cornersOf(object, item)
      const every = (step, make) =>
        corners.flatMap((_, at) => (at % step === 0 && make(...corners.slice(at, at + 3))) || [])
      if (object.isPoints)
        points.push(...corners.filter((point) => !plane || plane.distanceToPoint(point) >= 0))
      let own = object.isLine ? every(object.isLineSegments ? 2 : 1, (a, b) => b && { a, b }) : []
      if (object.isMesh) {
        const triangles = every(3, (a, b, c) => {
          const triangle = new THREE.Triangle(a, b, c)
          const normal = triangle.getNormal(new THREE.Vector3())
          const isDrawn = object.material.side === THREE.DoubleSide || normal.dot(towards(a)) > 0
          return triangle.getArea() > 1e-10 && { a, b, c, normal, isDrawn }
        })
        if (object.material.opacity === 1) covers.push(...triangles.filter(({ isDrawn }) => isDrawn))
        own = meshEdges(triangles, plane)
      }
      const whole = joinStraight(own.flatMap((edge) => keptPart(edge, plane)))
      edges.push(...whole.filter(({ faces }) => !faces || faces.some(({ isDrawn }) => isDrawn)))
    }
  })

  const crossing = new THREE.Vector3()
  function isSeen(point, among, slack) {
    const ray = new THREE.Ray(point, towards(point))
    return !among.some(
      ({ a, b, c }) =>
        ray.intersectTriangle(a, b, c, false, crossing) &&
        crossing.distanceTo(point) > slack &&
        (!plane || plane.distanceToPoint(crossing) >= 0),
    )
  }
  const liesOn = ({ a, b }, point) =>
    new THREE.Line3(a, b).closestPointToPoint(point, true, crossing).distanceTo(point) < 1e-5
  const shownAt = (point) => new THREE.Vector2().copy(onScreen(rig, point))
  for (const each of [...covers, ...edges])
    each.box = new THREE.Box2().setFromPoints([each.a, each.b, each.c ?? each.a].map(shownAt))
  const along = ({ a, b }) => {
    const steps = Math.ceil(shownAt(a).distanceTo(shownAt(b)) * 5)
    return Array.from({ length: steps }, (_, step) => a.clone().lerp(b, (step + 0.5) / steps))
  }
  const vertices = [
    ...points,
    ...edges.flatMap(({ a, b, whole }) => whole.filter((end) => end === a || end === b)),
  ]
  const midpoints = edges
    .map((edge) => [edge, edge.whole[0].clone().lerp(edge.whole[1], 0.5)])
    .flatMap(([edge, midpoint]) => (liesOn(edge, midpoint) ? [midpoint] : []))

  /** For each slack, the distance in pixels of the nearest point that shows. What lies within it covers nothing. */
  function nearest(kind, at, radius, slacks) {
    const isNear = ({ box }) => box.distanceToPoint(at) <= radius
    const all = { vertex: vertices, midpoint: midpoints }[kind] ?? edges.filter(isNear).flatMap(along)
    const near = all
      .map((point) => ({ point, distance: shownAt(point).distanceTo(at) }))
      .filter(({ distance }) => distance <= radius)
      .sort((a, b) => a.distance - b.distance)
    const among = covers.filter(isNear)
    return slacks.map((slack) => near.find(({ point }) => isSeen(point, among, slack))?.distance ?? radius)
  }
  return { nearest, vertices, edges, liesOn }
}

/** Compares each kind by itself, and then all together. Returns how many snaps of each kind were found. */
export async function expectAsReference(rig, reference, places, options = {}) {
  const counts = { vertex: 0, midpoint: 0, edge: 0, doubtful: 0 }
  for (const at of places) {
    const found = []
    for (const kind of ['vertex', 'midpoint', 'edge']) {
      const snapped = await snap(rig.picker, { ...at, ...options, to: [kind] })
      const where = `${kind} at ${at.x}, ${at.y}`
      if (snapped) {
        found.push(snapped)
        counts[kind]++
        const { point, edge, pixelDistance } = snapped
        expect(new THREE.Vector2().copy(onScreen(rig, point)).distanceTo(at), where).toBeCloseTo(
          pixelDistance,
          4,
        )
        const isExact =
          kind === 'vertex'
            ? reference.vertices.some((vertex) => vertex.distanceTo(point) < 1e-5)
            : reference.edges.some(
                (each) =>
                  reference.liesOn(each, point) &&
                  edge.every((end) => each.whole.some((corner) => corner.distanceTo(end) < 1e-4)),
              )
        expect(isExact, where).toBe(true)
      }
      // Between these, it is a matter of rounding whether a point lies on a surface or behind it.
      const [most, least] = reference.nearest(kind, at, 12, [1e-5, 5e-3])
      const tolerance = kind === 'edge' ? 0.3 : 1e-4
      if (most - least > tolerance) counts.doubtful++
      expect(snapped?.pixelDistance ?? 12, where).toBeLessThan(most + tolerance)
      expect(snapped?.pixelDistance ?? 12, where).toBeGreaterThan(least - tolerance)
    }
    const winner = await snap(rig.picker, { ...at, ...options })
    if (found.length > 0) expect(winner).toMatchObject({ kind: found[0].kind, point: found[0].point })
    else expect(winner?.kind ?? 'surface').toBe('surface')
  }
  return counts
}

import * as THREE from 'three'
import { markMoved, setPickOptions } from '../../src/core.ts'
import { sceneMaker } from '../spatial/randomScene.ts'
import { seeded } from '../support/random.ts'
import { range, shader } from '../support/rig.ts'

const cube = new THREE.BoxGeometry(0.7, 0.7, 0.7)
const edges = new THREE.EdgesGeometry(cube)
const plain = new THREE.MeshBasicMaterial()

/** Few, since each is a program to compile. */
const STYLES = [
  plain,
  new THREE.MeshBasicMaterial({ side: THREE.BackSide }),
  new THREE.MeshBasicMaterial({ wireframe: true }),
  new THREE.MeshBasicMaterial({ visible: false }),
  shader('p.x += 1.5;'),
]

/**
 * A seeded model and seeded edits to it. Two of one seed are equal in all but their `rigid` setting. `exotic` adds
 * instances, skins and the like.
 */
function seededModel(seed, { rigid, parts, exotic }) {
  const random = seeded(seed)
  const maker = sceneMaker(random)
  const { oneOf, vector } = maker
  const root = new THREE.Group()
  const promise = (object, value) => rigid && setPickOptions(object, { rigid: value })
  promise(root, true)
  let made = 0
  const ours = []
  function name(object) {
    object.traverse((each) => Object.assign(each, { name: `#${made++}`, frustumCulled: false }))
    return object
  }

  function addPart(parent, object = new THREE.Mesh(cube, plain)) {
    // On a coarse grid, so that many faces lie at equal distances.
    object.position.copy(vector(3.5).round())
    if (object.isMesh && random() < 0.2) object.add(new THREE.LineSegments(edges))
    parent.add(name(object))
    ours.push(object)
    return object
  }

  const groups = [root]
  range(6).forEach(() => groups.push(addPart(oneOf(groups), new THREE.Group())))
  groups.forEach((group) => group.position.multiplyScalar(0.25).round())
  range(parts).forEach(() => addPart(oneOf(groups)))
  const lod = new THREE.LOD()
    .addLevel(new THREE.Mesh(cube, plain), 0)
    .addLevel(new THREE.Mesh(cube, plain), 9)
  addPart(root, lod)
  addPart(root, new THREE.Sprite())
  const others = exotic && name(maker.scene())
  if (others) root.add(others)
  const door = addPart(root, new THREE.Group().add(new THREE.Mesh(cube, plain)))
  promise(door, random() < 0.5)

  const restyle = (part) => part.isMesh && (part.material = oneOf(STYLES))
  const edits = [
    (part) => (part.visible = !part.visible),
    (part) => part.layers.toggle(0),
    (part) => setPickOptions(part, { disabled: oneOf([true, false, undefined]) }),
    (part) => setPickOptions(part, { hitArea: random() < 0.5 }),
    (part) => setPickOptions(part, { boundsPadding: oneOf([1.5, undefined]) }),
    (part) => part.isMesh && promise(part, oneOf([false, undefined])),
    restyle,
    restyle,
    (part) => part.removeFromParent(),
    (part) => groups.includes(part) || oneOf(groups).add(part),
    (part) => groups.includes(part) || oneOf(groups).attach(part),
    (part) => part.isLOD || addPart(part),
    () => addPart(oneOf(groups)),
    () => oneOf(groups).children.reverse(),
    () => door.position.copy(vector(3)),
    (part) => markMoved(part.translateX(1).rotateY(random())),
    (part) => part.isMesh && markMoved(Object.assign(part, { geometry: cube.clone().scale(4, 1, 1) })),
  ]

  return {
    root,
    edit: () => {
      range(40).forEach(() => oneOf(edits)(oneOf(ours)))
      if (random() < 0.3) markMoved(oneOf(groups.slice(1)).translateY(1))
      if (random() < 0.5) root.rotateY(random()).scale.set(1, 0.7 + random(), 1)
      if (random() < 0.3) oneOf(ours).getWorldPosition(new THREE.Vector3())
      if (!others) return
      maker.edit(others)
      markMoved(others)
    },
  }
}

/** A rigid model, and the same without the promise. */
export function twinModels(seed, options) {
  return [true, false].map((rigid) => seededModel(seed, { ...options, rigid }))
}

/** Boxes of side 0.5 at whole x and y around the origin, and a count of how often any is looked at. */
export function rigidWall(side) {
  const root = new THREE.Group()
  const looks = { count: 0 }
  const small = new THREE.BoxGeometry(0.5, 0.5, 0.5)
  for (const at of range(side * side)) {
    const part = new THREE.Mesh(small, plain)
    part.position.set((at % side) - side / 2, Math.floor(at / side) - side / 2, 0)
    const { matrixWorld } = part
    Object.defineProperty(part, 'matrixWorld', { get: () => (looks.count++, matrixWorld) })
    root.add(part)
  }
  setPickOptions(root, { rigid: true })
  root.updateMatrixWorld()
  return {
    root,
    centre: root.children[(side * side + side) / 2],
    looksDuring: (work) => {
      looks.count = 0
      work()
      return looks.count
    },
  }
}

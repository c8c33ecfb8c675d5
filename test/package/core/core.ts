// The scene of react/src/App.tsx, in plain three.js.
import { createPicker, createTerrain } from 'pickable-scene/core'
import { AmbientLight, BoxGeometry, Mesh, PerspectiveCamera, Scene, WebGLRenderer } from 'three'

const renderer = new WebGLRenderer()
renderer.setSize(innerWidth, innerHeight)
document.body.append(renderer.domElement)
const camera = new PerspectiveCamera(75)
camera.position.y = 100
camera.lookAt(0, 0, 0)

const boxes = ['lower', 'upper'].map((name, level) =>
  Object.assign(new Mesh(new BoxGeometry(8, 8, 8)).translateY(30 + level * 20), { name }),
)
const scene = new Scene().add(new AmbientLight('white', 3), ...boxes)
if (location.search) {
  const terrain = await createTerrain({
    heightmap: location.search.slice(1),
    size: [200, 200],
    heightScale: 10,
    textures: { grass: { color: 'green' } },
    biomes: { 0: { altitude: [{ texture: 'grass' }] } },
  })
  scene.add(terrain)
}
renderer.setAnimationLoop(() => renderer.render(scene, camera))

const picker = createPicker({ renderer, scene, camera })
renderer.domElement.addEventListener('click', async (event) => {
  const { hits } = await picker.pick({ ...picker.toCanvas(event), depth: 5 })
  const names = hits.map((hit) =>
    hit.terrain ? `${hit.terrain.texture} at ${hit.terrain.altitude.toFixed(1)}` : hit.object.name,
  )
  document.querySelector('output')!.textContent = names.join(', ')
})

// The private parts of three that src/picking/webgpu uses. When a release moves one, this names it.
import * as THREE from 'three/webgpu'
import { expect, test } from 'vitest'
import { box } from '../support/rig.ts'
import { BACKENDS, ownRig } from './backends.ts'

const PARTS = {
  renderer: `_isDeviceLost _opaqueSort _transparentSort _currentRenderContext _frameBufferTargets.get
    _renderLists.get _objects.get _objects._renderObjects _nodes.nodeFrame.frameId _nodes.nodeFrame.time
    _nodes.updateBefore _nodes.updateForRender _geometries.updateForRender _bindings.updateForRender
    _pipelines.getForRender _pipelines.isReady info.beginRender debug.onNodeBuilderCreated backend.get backend.draw`,
  renderObject: `pipeline drawRange group attributes vertexBuffers getAttributes object._listeners.dispose
    context.clippingContext.getGroupContext context.width context.viewportValue context.depth context.textures context.mrt`,
  builder: `context shaderStage updateBeforeNodes addStack removeStack addFlow buildUpdateNodes isOpaque isFlipY
    getOutputType getFragCoord getInstanceIndex getDrawIndex getTypeFromAttribute`,
  batch: `_visibilityChanged _indirectTexture _mergedDrawStarts _mergedDrawCounts _mergedDrawInstanceCounts
    _mergedDrawCount _multiDrawBytesPerElement`,
  line: '_useAlphaToCoverage',
}

function has(owner, [first, ...rest]) {
  return !!owner && first in owner && (rest.length === 0 || has(owner[first], rest))
}

test.each(BACKENDS)('three has them all on $name', async (backend) => {
  const { renderer, scene, render } = ownRig(backend, await backend.createRenderer())
  const owners = { renderer, batch: new THREE.BatchedMesh(1, 3, 3), line: new THREE.Line2NodeMaterial() }
  renderer.debug.onNodeBuilderCreated = (builder, renderObject) =>
    Object.assign(owners, { builder, renderObject })
  scene.add(box('box'))
  render()
  const missing = Object.entries(PARTS).flatMap(([owner, paths]) =>
    paths.split(/\s+/).flatMap((path) => (has(owners[owner], path.split('.')) ? [] : `${owner}.${path}`)),
  )
  expect(missing).toEqual([])
  expect(has(renderer.backend, backend.forceWebGL ? ['utils', '_clientWaitAsync'] : ['device', 'lost'])).toBe(
    true,
  )
})

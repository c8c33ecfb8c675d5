// The one way in to the WebGL back end. Only entry points import this, so that no other bundles its GLSL.
export { webglBackend } from './render/webgl/backend.ts'

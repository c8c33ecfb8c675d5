import { expect, inject, test } from 'vitest'

test('the tests run on the WebGL2 driver that was asked for', () => {
  const gl = document.createElement('canvas').getContext('webgl2')!
  const info = gl.getExtension('WEBGL_debug_renderer_info')!
  const name = String(gl.getParameter(info.UNMASKED_RENDERER_WEBGL)).toLowerCase()
  const driver = inject('driver')
  if (driver === 'hardware') expect(name).not.toMatch(/swiftshader|llvmpipe/)
  else expect(name).toContain(driver)
})

/** R3F sets a prop that is taken away to 0, unless it can make a blank object to read the default from. */
export const GROUP_DEFAULTS = {
  name: '',
  rotation: [0, 0, 0],
  scale: 1,
  visible: true,
  castShadow: true,
  receiveShadow: true,
  frustumCulled: true,
  matrixAutoUpdate: true,
}

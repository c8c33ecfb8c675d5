export { interpolateAttribute } from './interpolateAttribute.ts'
export {
  raycastAll,
  raycastAny,
  raycastNearest,
  type RaycastAllOptions,
  type RaycastOptions,
} from './queries.ts'

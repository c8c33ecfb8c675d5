// What load/overlays.ts imports when the first overlay is given.
export { Drape } from './Drape.ts'
export { readGeoJSON } from './readGeoJSON.ts'

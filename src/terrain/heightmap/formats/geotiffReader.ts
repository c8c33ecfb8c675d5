// Importing this module on demand, rather than the package, lets a bundler drop the rest of geotiff.
export { GeoTIFF, getDecoder } from 'geotiff'

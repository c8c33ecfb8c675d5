// The twin of ../../webgl/glsl/contours.ts.
import { abs, clamp, dFdx, dFdy, float, If, length, max, round, smoothstep, vec2 } from 'three/tsl'
import { altitudeAt } from './grid.ts'
import { inputs, type Float, type Vec2 } from './inputs.ts'

const { terrainContours, terrainPixelRatio } = inputs

/** Lines fade where they crowd together, since they would shimmer. */
function levelLines(altitude: Float, risePerPixel: Float, interval: Float, width: Float): Float {
  const spacing = interval.div(risePerPixel)
  const pixels = abs(altitude.sub(interval.mul(round(altitude.div(interval))))).div(risePerPixel)
  return clamp(width.add(1).mul(0.5).sub(pixels), 0, 1).mul(smoothstep(1.5, 4, spacing.div(width)))
}

/** The share of a pixel that contour lines cover. */
export function contoursAt(cells: Vec2): Float {
  const altitude = altitudeAt(cells)
  const risePerPixel = length(vec2(dFdx(altitude), dFdy(altitude))).toVar()
  const covered = float(0).toVar()
  // A lake at the very height of a line is not filled by it.
  If(risePerPixel.greaterThan(0), () => {
    covered.assign(levelLines(altitude, risePerPixel, terrainContours.x, terrainPixelRatio).mul(0.75))
    If(terrainContours.y.greaterThan(0), () => {
      const major = terrainContours.x.mul(terrainContours.y)
      covered.assign(max(covered, levelLines(altitude, risePerPixel, major, terrainPixelRatio.mul(2))))
    })
  })
  return covered
}

import type { TerrainSample } from 'pickable-scene'
import type { ReactElement } from 'react'

/** What a hit's `terrain` tells. It goes in a `<Panel>`. */
export function GroundReport({
  ground,
  biomeNames = [],
}: {
  ground: TerrainSample
  biomeNames?: string[]
}): ReactElement {
  const { altitude, slope, biome, texture, painted, rule, weights } = ground
  const blend = Object.entries(weights).map(([name, share]) => `${name} ${Math.round(share * 100)}%`)
  const byRule = rule ? `Its ${rule.kind} rule ${rule.index} chose ${texture}.` : 'No rule holds.'
  return (
    <>
      <h2>The ground there</h2>
      <p>
        Altitude {altitude.toFixed(1)}, slope {slope.toFixed(0)}°, biome {biomeNames[biome] ?? biome}.
      </p>
      <p>{painted ? `It is painted with ${texture}.` : byRule}</p>
      <small>{blend.join(', ')}</small>
    </>
  )
}

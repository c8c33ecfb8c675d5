import type { AltitudeRule, BiomeRules, GradientRule, TerrainSample } from 'pickable-scene'
import type { ReactElement } from 'react'

/** Metres: above the island's summit. */
const HIGHEST = 200

interface RowProps {
  /** What its controls are called after, such as "band 2". */
  name: string
  texture: string
  textures: string[]
  reading: string
  /** Whether this rule chose the ground that was clicked. */
  isChosen: boolean
  slider?: { label: string; value: number; max: number; onChange: (value: number) => void }
  onTexture: (texture: string) => void
  onRemove: () => void
}

function Row({
  name,
  texture,
  textures,
  reading,
  isChosen,
  slider,
  onTexture,
  onRemove,
}: RowProps): ReactElement {
  return (
    <div
      role="group"
      aria-label={name}
      aria-current={isChosen}
      style={{
        margin: '4px -6px',
        padding: '4px 6px',
        borderRadius: 7,
        background: isChosen ? '#ffb02e33' : undefined,
      }}
    >
      <div style={{ display: 'flex', gap: 8, alignItems: 'center' }}>
        <select
          aria-label={`Texture of ${name}`}
          value={texture}
          onChange={(event) => onTexture(event.target.value)}
        >
          {textures.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
        <small style={{ flex: 1 }}>{reading}</small>
        <button aria-label={`Remove ${name}`} onClick={onRemove}>
          ×
        </button>
      </div>
      {slider && (
        <input
          type="range"
          aria-label={slider.label}
          max={slider.max}
          value={slider.value}
          style={{ display: 'block', width: '100%', margin: '4px 0 0' }}
          onChange={(event) => slider.onChange(event.target.valueAsNumber)}
        />
      )}
    </div>
  )
}

interface RowsProps<Rule> {
  rules: readonly Rule[]
  textures: string[]
  /** The index of the rule that chose the ground that was clicked. */
  chosen: number | undefined
  onChange: (rules: Rule[]) => void
}

function SlopeRows({ rules, textures, chosen, onChange }: RowsProps<GradientRule>): ReactElement {
  return (
    <>
      <h2>By slope, first</h2>
      {rules.map((rule, index) => {
        const [least, most] = rule.slope
        const change = (fields: Partial<GradientRule>): void =>
          onChange(rules.with(index, { ...rule, ...fields }))
        return (
          <Row
            key={index}
            name={`slope ${index}`}
            texture={rule.texture}
            textures={textures}
            reading={`≥ ${least}°${rule.altitude ? `, ≤ ${rule.altitude[1]} m` : ''}`}
            isChosen={index === chosen}
            slider={{
              label: `Start of slope ${index}`,
              value: least,
              max: 90,
              onChange: (from) => change({ slope: [Math.min(from, most), most] }),
            }}
            onTexture={(texture) => change({ texture })}
            onRemove={() => onChange(rules.toSpliced(index, 1))}
          />
        )
      })}
      <button onClick={() => onChange([...rules, { slope: [25, 90], texture: textures[0] }])}>
        Add a slope
      </button>
    </>
  )
}

const topOf = (band?: AltitudeRule): number => band?.upTo ?? Number.MAX_VALUE
const fromBelow = (bands: readonly AltitudeRule[]): AltitudeRule[] =>
  bands.toSorted((a, b) => topOf(a) - topOf(b))

/** The middle of the widest band, where a new one has room. */
function roomiest(bands: readonly AltitudeRule[]): number {
  const tops = [0, ...bands.map((band) => Math.min(topOf(band), HIGHEST)), HIGHEST]
  const heights = tops.slice(1).map((top, below) => top - tops[below])
  const widest = heights.indexOf(Math.max(...heights))
  return Math.round(tops[widest] + heights[widest] / 2)
}

/** Bands are listed from the lowest up, whatever order they were given in. */
function BandRows({ rules, textures, chosen, onChange }: RowsProps<AltitudeRule>): ReactElement {
  const bands = fromBelow(rules)
  const hasTopBand = bands.some((band) => band.upTo === undefined)
  return (
    <>
      <h2>By altitude</h2>
      {bands.map((band, index) => {
        const change = (fields: Partial<AltitudeRule>): void =>
          onChange(bands.with(index, { ...band, ...fields }))
        // A top stops at its neighbours', so that the rows keep their order while one is dragged.
        const move = (top: number): void =>
          change({ upTo: Math.min(Math.max(top, bands[index - 1]?.upTo ?? 0), topOf(bands[index + 1])) })
        return (
          <Row
            key={index}
            name={`band ${index}`}
            texture={band.texture}
            textures={textures}
            reading={band.upTo === undefined ? 'above' : `≤ ${band.upTo} m`}
            isChosen={chosen !== undefined && band === rules[chosen]}
            slider={
              band.upTo === undefined
                ? undefined
                : { label: `Top of band ${index}`, value: band.upTo, max: HIGHEST, onChange: move }
            }
            onTexture={(texture) => change({ texture })}
            onRemove={() => onChange(bands.toSpliced(index, 1))}
          />
        )
      })}
      <button
        onClick={() => onChange(fromBelow([...bands, { upTo: roomiest(bands), texture: textures[0] }]))}
      >
        Add a band
      </button>
      {!hasTopBand && (
        <button onClick={() => onChange([...bands, { texture: textures[textures.length - 1] }])}>
          Add a top band
        </button>
      )}
    </>
  )
}

interface RuleRowsProps {
  rules: Required<BiomeRules>
  textures: string[]
  /** The rule that chose the ground that was clicked, if it is one of these. */
  chosen?: TerrainSample['rule']
  onChange: (rules: BiomeRules) => void
}

/** One biome's rules, a row each. */
export function RuleRows({ rules, textures, chosen, onChange }: RuleRowsProps): ReactElement {
  return (
    <>
      <SlopeRows
        rules={rules.gradient}
        textures={textures}
        chosen={chosen?.kind === 'gradient' ? chosen.index : undefined}
        onChange={(gradient) => onChange({ ...rules, gradient })}
      />
      <BandRows
        rules={rules.altitude}
        textures={textures}
        chosen={chosen?.kind === 'altitude' ? chosen.index : undefined}
        onChange={(altitude) => onChange({ ...rules, altitude })}
      />
    </>
  )
}

import type { AltitudeRule, BiomeRules, GradientRule } from 'pickable-scene'
import type { ReactElement, ReactNode } from 'react'

interface RuleRowsProps {
  rules: Required<BiomeRules>
  textures: string[]
  onChange: (rules: BiomeRules) => void
}

function Slider(props: {
  name: string
  value: number
  max: number
  onChange: (value: number) => void
}): ReactElement {
  const { name, value, max, onChange } = props
  return (
    <input
      type="range"
      aria-label={name}
      max={max}
      value={value}
      style={{ flex: 1, minWidth: 0 }}
      onChange={(event) => onChange(event.target.valueAsNumber)}
    />
  )
}

/** One biome's rules, a row each. */
export function RuleRows({ rules, textures, onChange }: RuleRowsProps): ReactElement {
  const { altitude, gradient } = rules

  function row(kind: keyof BiomeRules, index: number, slider: ReactNode, reading: string): ReactElement {
    const list: readonly (AltitudeRule | GradientRule)[] = rules[kind]
    const retexture = (texture: string): void =>
      onChange({ ...rules, [kind]: list.with(index, { ...list[index], texture }) })
    return (
      <div key={index} style={{ display: 'flex', gap: 6, alignItems: 'center', margin: '4px 0' }}>
        <select
          aria-label={`Texture of ${kind} rule ${index}`}
          value={list[index].texture}
          onChange={(event) => retexture(event.target.value)}
        >
          {textures.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {slider || <span style={{ flex: 1 }} />}
        <small style={{ width: 54, whiteSpace: 'pre' }}>{reading}</small>
        <button
          aria-label={`Remove ${kind} rule ${index}`}
          onClick={() => onChange({ ...rules, [kind]: list.toSpliced(index, 1) })}
        >
          ×
        </button>
      </div>
    )
  }

  return (
    <>
      <h2>By slope, first</h2>
      {gradient.map((rule, index) => {
        const move = (from: number): void =>
          onChange({ altitude, gradient: gradient.with(index, { ...rule, slope: [from, rule.slope[1]] }) })
        const slider = (
          <Slider name={`Least slope of rule ${index}`} value={rule.slope[0]} max={90} onChange={move} />
        )
        return row(
          'gradient',
          index,
          slider,
          `≥ ${rule.slope[0]}°${rule.altitude ? `\n≤ ${rule.altitude[1]} m` : ''}`,
        )
      })}
      <button
        onClick={() =>
          onChange({ altitude, gradient: [...gradient, { slope: [25, 90], texture: textures[0] }] })
        }
      >
        Add a slope
      </button>
      <h2>By altitude</h2>
      {altitude.map((rule, index) => {
        if (rule.upTo === undefined) return row('altitude', index, null, 'above')
        const move = (upTo: number): void =>
          onChange({ gradient, altitude: altitude.with(index, { ...rule, upTo }) })
        const slider = <Slider name={`Top of band ${index}`} value={rule.upTo} max={200} onChange={move} />
        return row('altitude', index, slider, `≤ ${rule.upTo} m`)
      })}
      <button
        onClick={() => onChange({ gradient, altitude: [...altitude, { upTo: 40, texture: textures[0] }] })}
      >
        Add a band
      </button>
    </>
  )
}

import type { HeightmapOptions } from 'pickable-scene'
import type { ReactElement } from 'react'

export interface Settings extends Pick<HeightmapOptions, 'format' | 'width' | 'maxSize'> {
  encoding?: 'gray' | 'terrain-rgb' | 'terrarium'
  /** Metres from the west edge to the east. */
  size?: number
  heightScale?: number
}

interface Field {
  name: keyof Settings
  label: string
  /** Matches the refusals that name this option. */
  namedBy: RegExp
  choices?: string[]
}

const FIELDS: Field[] = [
  { name: 'format', label: 'format', namedBy: /format: '/, choices: ['raw', 'hgt'] },
  {
    name: 'encoding',
    label: 'encoding',
    namedBy: /\bencoding\b/,
    choices: ['terrain-rgb', 'terrarium', 'gray'],
  },
  { name: 'width', label: 'width, in samples', namedBy: /(option|its|the) width\b/ },
  { name: 'maxSize', label: 'maxSize, in samples', namedBy: /\bmaxSize\b/ },
  { name: 'size', label: 'size, metres across', namedBy: /\bsize: / },
  { name: 'heightScale', label: 'heightScale', namedBy: /\bheightScale\b/ },
]

interface FileSettingsProps {
  settings: Settings
  refusal: string | undefined
  onChange: (settings: Settings) => void
}

/** A control for each option that is set, or that a refusal names. */
export function FileSettings({ settings, refusal = '', onChange }: FileSettingsProps): ReactElement | null {
  const fields = FIELDS.filter(({ name, namedBy }) => settings[name] !== undefined || namedBy.test(refusal))
  if (fields.length === 0) return null

  function apply(form: FormData): void {
    const entries = fields.map(({ name, choices }) => {
      const text = form.get(name) as string
      return [name, text === '' ? undefined : choices ? text : Number(text)]
    })
    onChange(Object.fromEntries(entries))
  }

  return (
    <form action={apply}>
      {fields.map(({ name, label, choices }) => (
        <label key={name}>
          {label}
          {choices ? (
            <select name={name} defaultValue={settings[name]}>
              <option value="">not set</option>
              {choices.map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          ) : (
            <input name={name} type="number" step="any" defaultValue={settings[name]} style={{ width: 90 }} />
          )}
        </label>
      ))}
      <button>Apply</button>
    </form>
  )
}

import type { TextureEntry } from 'pickable-scene'
import type { ReactElement } from 'react'
import { Color } from 'three'
import './editor.css'
import { TOOLS, type ToolSettings } from './tools.ts'

interface ToolboxProps {
  settings: ToolSettings
  textures: TextureEntry[]
  onChange: (settings: ToolSettings) => void
}

export function Toolbox({ settings, textures, onChange }: ToolboxProps): ReactElement {
  const set = (changes: Partial<ToolSettings>): void => onChange({ ...settings, ...changes })
  return (
    <>
      <div className="editor-buttons">
        {TOOLS.map((tool) => (
          <button key={tool} aria-pressed={tool === settings.tool} onClick={() => set({ tool })}>
            {tool}
          </button>
        ))}
      </div>
      <label>
        Radius
        <input
          type="range"
          min={2}
          max={50}
          value={settings.radius}
          onChange={({ target }) => set({ radius: target.valueAsNumber })}
        />
      </label>
      <label>
        Strength
        <input
          type="range"
          min={0.05}
          max={1}
          step={0.05}
          value={settings.strength}
          onChange={({ target }) => set({ strength: target.valueAsNumber })}
        />
      </label>
      <h2>Palette</h2>
      <div className="editor-buttons">
        {textures.map(({ name, color = 'white' }) => (
          <button
            key={name}
            aria-pressed={settings.tool === 'Paint' && name === settings.texture}
            onClick={() => set({ tool: 'Paint', texture: name })}
          >
            <span style={{ color: new Color(color).getStyle() }} aria-hidden>
              ●
            </span>{' '}
            {name}
          </button>
        ))}
      </div>
    </>
  )
}

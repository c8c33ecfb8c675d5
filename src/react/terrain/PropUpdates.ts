import { remember } from '../../terrain/load/fingerprint.ts'
import { biomeRequestOf, heightmapRequestOf } from '../../terrain/load/gridFiles.ts'
import { isLoading, throwIfFailed } from '../../terrain/load/Source.ts'
import type { GridInputs, Sources } from '../../terrain/load/Sources.ts'
import type { Changes } from '../../terrain/load/UpdateQueue.ts'
import { OPTION_NAMES, TEXTURE_OPTIONS, type TerrainOptions } from '../../terrain/options.ts'
import { sameContent } from '../../terrain/sameContent.ts'
import { ShaderIdentity } from '../../terrain/shader.ts'
import type { Terrain } from '../../terrain/Terrain.ts'
import { TerrainError } from '../../terrain/TerrainError.ts'

type OptionName = (typeof OPTION_NAMES)[number]

const COMPARED = OPTION_NAMES.filter((name) => name !== 'signal' && name !== 'onProgress')

/** An update under way. */
interface Pending {
  names: OptionName[]
  /** Whether a later update has taken over its options, so that it no longer matters if it fails. */
  isReplaced: boolean
}

const touchesTextures = (names: OptionName[]): boolean => TEXTURE_OPTIONS.some((name) => names.includes(name))

/** A render's options, once their files have arrived. */
interface ReadyOptions {
  options: TerrainOptions
  inputs: GridInputs
}

/** What to compare of an option. A file is told by the source that loaded it, which spares reading its grid. */
function contentOf(name: OptionName, { options, inputs }: ReadyOptions): unknown {
  if (name === 'heightmap' && heightmapRequestOf(options)) return inputs.sources[0]
  if (name === 'biomeMap' && biomeRequestOf(options)) return inputs.sources.at(-1)
  if (name === 'shader' && options.shader) return new ShaderIdentity(options.shader)
  return options[name]
}

/** Keeps a mounted terrain in step with its props. It loads new files itself, since a render has to wait for them. */
export class PropUpdates {
  readonly #terrain: Terrain
  readonly #sources: Sources
  /** By option: what the terrain was last given. */
  readonly #sent = new Map<OptionName, unknown>()
  readonly #pending = new Set<Pending>()

  /** `sources` hold the files of `options`, from which the terrain was made. */
  constructor(terrain: Terrain, sources: Sources, options: TerrainOptions) {
    this.#terrain = terrain
    this.#sources = sources
    const ready = { options, inputs: sources.grids(options) }
    for (const name of COMPARED) this.#sent.set(name, remember(contentOf(name, ready)))
  }

  /** For a render: suspends until the files that the options name are there, and throws if one fails. */
  read(options: TerrainOptions): ReadyOptions {
    const inputs = this.#sources.grids(options)
    throwIfFailed(inputs.sources)
    const loading = inputs.sources.find(isLoading)
    if (loading) throw loading.settled
    return { options, inputs }
  }

  /** For a render that was committed: gives the terrain the options whose content differs. */
  send(ready: ReadyOptions, fail: (error: unknown) => void): void {
    const changed = COMPARED.filter((name) => !sameContent(this.#sent.get(name), contentOf(name, ready)))
    if (changed.length === 0) return
    this.#sources.keepOnly(ready.inputs.sources)
    for (const name of changed) this.#sent.set(name, remember(contentOf(name, ready)))

    // An earlier update may yet fail for a map that these props have dropped. So this one does its work too.
    const replaced = touchesTextures(changed)
      ? [...this.#pending].filter(({ names }) => touchesTextures(names))
      : []
    for (const earlier of replaced) earlier.isReplaced = true
    const names = [...new Set([...changed, ...replaced.flatMap((earlier) => earlier.names)])]
    const values = { ...ready.options, heightmap: ready.inputs.heightmap, biomeMap: ready.inputs.biomeMap }
    void this.#update(
      { names, isReplaced: false },
      Object.fromEntries(names.map((name) => [name, values[name]])),
      fail,
    )
  }

  /** Aborts the downloads that renders have started. */
  stop(): void {
    this.#sources.stop()
  }

  async #update(update: Pending, changes: Changes, fail: (error: unknown) => void): Promise<void> {
    this.#pending.add(update)
    try {
      await this.#terrain.update(changes)
    } catch (error) {
      // After a dispose the changes are still owed, should the component be shown again.
      if (error instanceof TerrainError && error.code === 'disposed')
        for (const name of update.names) this.#sent.set(name, Symbol('owed'))
      else if (!update.isReplaced) fail(error)
    } finally {
      this.#pending.delete(update)
    }
  }
}

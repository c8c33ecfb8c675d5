import { waitFor, type Steps } from './steps.ts'

/** Code that an app's bundler puts in a chunk of its own, which is downloaded only if the app comes to need it. */
export class LazyCode<Code> {
  /** Missing until it has arrived. */
  loaded: Code | undefined
  private readonly download: () => Promise<Code>
  private loading: Promise<Code> | undefined

  constructor(download: () => Promise<Code>) {
    this.download = download
  }

  /** For a caller that cannot wait, and so imports the code itself. */
  provide(code: Code): void {
    this.loaded = code
  }

  /** After a failure, the next call tries again. */
  async load(): Promise<Code> {
    try {
      return (this.loaded ??= await (this.loading ??= this.download()))
    } finally {
      this.loading = undefined
    }
  }

  /** Starts the download ahead of need. A failure is left for whoever then needs the code to report. */
  preload(): void {
    this.load().catch(() => {})
  }

  /** Pauses only if it has not arrived. */
  *whenLoaded(): Steps<Code> {
    return this.loaded ?? (yield* waitFor(this.load()))
  }
}

interface Source {
  addEventListener(type: 'dispose', listener: () => void): void
  removeEventListener(type: 'dispose', listener: () => void): void
}

interface Entry<Value> {
  values: Map<string, Value>
  free: () => void
}

/** GPU resources made for a user's material or geometry. They go with it or with `dispose`, and never hold it. */
export class Dependents<Value extends { dispose(): void }> {
  private readonly entries = new WeakMap<Source, Entry<Value>>()
  private readonly live = new Set<WeakRef<Entry<Value>>>()

  get(source: Source, key: string, create: () => Value): Value {
    const { values } = this.entries.get(source) ?? this.watch(source)
    let value = values.get(key)
    if (!value) values.set(key, (value = create()))
    return value
  }

  dispose(): void {
    for (const entry of this.live) entry.deref()?.free()
    this.live.clear()
  }

  private watch(source: Source): Entry<Value> {
    const entry: Entry<Value> = {
      values: new Map(),
      free: () => {
        source.removeEventListener('dispose', entry.free)
        this.entries.delete(source)
        this.live.delete(reference)
        for (const value of entry.values.values()) value.dispose()
      },
    }
    const reference = new WeakRef(entry)
    source.addEventListener('dispose', entry.free)
    this.entries.set(source, entry)
    this.live.add(reference)
    return entry
  }
}
